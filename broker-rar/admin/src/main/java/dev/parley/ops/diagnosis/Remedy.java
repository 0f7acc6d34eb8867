package dev.parley.ops.diagnosis;

import dev.parley.admin.Finding.RemedyForm;

/** What mends a fault. */
record Remedy(RemedyForm form, String text) {

    static Remedy statement(String text) {
        return new Remedy(RemedyForm.STATEMENT, text);
    }

    static Remedy advice(String text) {
        return new Remedy(RemedyForm.ADVICE, text);
    }
}

package dev.parley.tsql.syntax;

import dev.parley.engine.text.TextFiles;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Gathers lines into batches as sqlcmd does. It takes a line at a time, so a batch can run before its input has ended.
 */
public final class BatchSplitter {

    private static final Pattern GO = Pattern.compile(
            "(?i)[\\h\uFEFF]*GO(?:\\h+(\\d+))?[\\h;\u001A]*(?:/\\*(?:(?!/\\*|\\*/).)*+\\*/\\h*)?(?:--.*)?");
    private static final Pattern SETVAR =
            Pattern.compile("(?i)\\h*:setvar\\h+([\\w-]+)\\h+(?:\"((?:[^\"]|\"\")*+)\"|(\\S+)).*");
    private static final Pattern COMMAND = Pattern.compile("\\h*:[a-zA-Z]+");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\(([\\p{L}_][\\p{L}\\p{N}_.-]*)\\)");

    private static final int DIGITS_OF_GO = 9;

    private final String file;
    private final ScriptVariables variables;
    private final StringBuilder text = new StringBuilder();
    private int firstLine = 1;
    private int line;
    private int commentDepth;

    /** The characters of the batches that have been taken. */
    private long taken;

    /** The character that will end the string or name in which the last line stopped; 0 outside one. */
    private char closer;

    public BatchSplitter(String file, ScriptVariables variables) {
        this.file = file;
        this.variables = variables;
    }

    /** The name in each {@code $(variable)} of a text, wherever it stands. */
    public static Stream<String> variablesIn(String text) {
        return VARIABLE.matcher(text).results().map(variable -> variable.group(1));
    }

    /** As {@link #read(Stream, Consumer)}, for a caller that may keep every batch: the limit is on their sum. */
    public void read(String script, Consumer<Batch> reader) {
        ScriptSize.requireLength(script.length(), "The script", new ScriptPosition(file, 1, 1));
        read(script.lines(), batch -> {
            ScriptSize.requireLength(taken, "With its variables filled in, the script", here());
            reader.accept(batch);
        });
    }

    /** Hands over each batch of a script before it looks at the next. */
    public void read(Stream<String> lines, Consumer<Batch> reader) {
        lines.forEachOrdered(next -> add(next).ifPresent(reader));
        reader.accept(take(1));
    }

    /** Returns the batch that this line ends, if it ends one. */
    public Optional<Batch> add(String given) {
        String next = ++line == 1 && given.startsWith("\uFEFF") ? given.substring(1) : given;
        requireRoom(
                -1); // The last line's end does not count towards the limit, but earlier ones do, so empty lines are
        // limited too.
        if (isBetweenTokens()) {
            Matcher go = GO.matcher(next);
            if (go.matches()) {
                return Optional.of(take(go.group(1) == null ? 1 : repeats(go.group(1))));
            }
            Matcher command = COMMAND.matcher(next);
            if (command.lookingAt()) {
                text.append(setsVariable(next) ? "" : command.group()).append('\n');
                return Optional.empty();
            }
        }
        scan(next);
        text.append('\n');
        return Optional.empty();
    }

    /** What has gathered since the last batch. */
    public Batch pending() {
        return new Batch(file, firstLine, text.toString().stripTrailing(), 1, variables.surroundings());
    }

    /** Ends the batch here. */
    public Batch take(int repeats) {
        Batch batch = new Batch(file, firstLine, pending().text(), repeats, variables.surroundings());
        taken += batch.text().length();
        text.setLength(0);
        firstLine = line + 1;
        commentDepth = 0;
        closer = 0;
        return batch;
    }

    private int repeats(String digits) {
        if (digits.length() > DIGITS_OF_GO) {
            throw here().error(
                            SqlErrorNumber.TOO_LARGE,
                            "The count of this GO is over the limit of " + DIGITS_OF_GO + " digits. Use WHILE.");
        }
        return Integer.parseInt(digits);
    }

    private void requireRoom(int more) {
        ScriptSize.requireLength((long) text.length() + more, "With its variables filled in, the batch", here());
    }

    private ScriptPosition here() {
        return new ScriptPosition(file, line, 1);
    }

    private boolean isBetweenTokens() {
        return closer == 0 && commentDepth == 0;
    }

    private boolean setsVariable(String command) {
        Matcher set = SETVAR.matcher(command);
        if (set.matches()) {
            int undecoded = TextFiles.indexOfUndecoded(command.substring(0, set.end(set.group(2) == null ? 3 : 2)));
            if (undecoded >= 0) {
                throw ScriptText.undecoded(new ScriptPosition(file, line, undecoded + 1));
            }
            String value = set.group(2) == null ? set.group(3) : set.group(2).replace("\"\"", "\"");
            StringBuilder filled = new StringBuilder();
            Matcher used = VARIABLE.matcher(value);
            while (used.find()) {
                used.appendReplacement(filled, Matcher.quoteReplacement(valueOf(used, set.start(1))));
                ScriptSize.requireLength(filled.length(), "The value of this variable", here());
            }
            variables.set(set.group(1), used.appendTail(filled).toString(), here());
        }
        return set.matches();
    }

    /** Copies a line, and fills in the variables that are not in a comment. */
    private void scan(String next) {
        Matcher variable = VARIABLE.matcher(next);
        int at = 0;
        while (at < next.length()) {
            if (commentDepth == 0
                    && next.charAt(at) == '$'
                    && variable.region(at, next.length()).lookingAt()) {
                String value = valueOf(variable, at);
                requireRoom(value.length());
                text.append(value);
                at = variable.end();
            } else {
                requireDecoded(next, at);
                int end = step(next, at);
                requireRoom(end - at);
                text.append(next, at, end);
                at = end;
            }
        }
    }

    /**
     * Refuses bytes that did not decode, except in a comment. {@link #step} skips a line comment whole, so only its
     * first dash comes here.
     */
    private void requireDecoded(String next, int at) {
        if (commentDepth == 0 && TextFiles.isUndecoded(next, at)) {
            throw ScriptText.undecoded(new ScriptPosition(file, line, at + 1));
        }
        if (next.charAt(at) == 0 && isBetweenTokens()) {
            throw ScriptText.nul(new ScriptPosition(file, line, at + 1));
        }
    }

    /** Follows the quotes and comments past one character or pair, and returns where the next starts. */
    private int step(String next, int at) {
        char c = next.charAt(at);
        if (closer != 0) {
            if (closer == ']' && next.startsWith("]]", at)) {
                return at + 2;
            }
            closer = c == closer ? 0 : closer;
        } else if (next.startsWith("/*", at) || (commentDepth > 0 && next.startsWith("*/", at))) {
            commentDepth += c == '/' ? 1 : -1;
            return at + 2;
        } else if (commentDepth == 0 && next.startsWith("--", at)) {
            return next.length();
        } else if (commentDepth == 0 && "'\"[".indexOf(c) >= 0) {
            closer = c == '[' ? ']' : c;
        }
        return at + 1;
    }

    private String valueOf(MatchResult variable, int offset) {
        return variables.get(variable.group(1), new ScriptPosition(file, line, offset + 1));
    }
}

// Keywords are plain words here: most are not reserved, and a script may hold any statement that SQL Server knows.
lexer grammar TsqlLexer;

BINARY : '0' [xX] [0-9a-fA-F]* ;
NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ;
STRING : [nN]? '\'' (~'\'' | '\'\'')* '\'' ;
DELIMITED : '[' (~']' | ']]')* ']' | '"' (~'"' | '""')* '"' ;
VARIABLE : '@' PART+ ;
WORD : [\p{L}_#] PART* ;
UNCLOSED : [nN]? '\'' | '[' | '"' ;

// Concatenated files have byte order marks in the middle, and DOS tools end a file with Ctrl-Z. Both count as space.
SPACE : [\p{White_Space}\u200B\uFEFF\u001A]+ -> skip ;
LINE_COMMENT : '--' ~'\n'* -> channel(HIDDEN) ;
COMMENT_START : '/*' -> channel(HIDDEN), pushMode(COMMENT) ;

// Any other character is a symbol too, so that the lexer never fails and the parser words every syntax error.
SYMBOL : [-+*/%&|^<>!] '=' | '<>' | '!<' | '!>' | '::' | . ;

fragment PART : [\p{L}\p{M}\p{N}_#@$] ;

mode COMMENT;

NESTED_START : '/*' -> channel(HIDDEN), pushMode(COMMENT) ;
COMMENT_END : '*/' -> channel(HIDDEN), popMode ;
COMMENT_SPACE : [ \t\n]+ -> skip ;
COMMENT_TEXT : (~[*/ \t\n]+ | [*/]) -> channel(HIDDEN) ;

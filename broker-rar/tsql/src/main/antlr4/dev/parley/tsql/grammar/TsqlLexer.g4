// Keywords are plain words here: most are not reserved, and a script may hold any statement that SQL Server knows.
lexer grammar TsqlLexer;

BINARY : '0' [xX] [0-9a-fA-F]* ;
NUMBER : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ([eE] [+-]? [0-9]+)? ;
STRING : [nN]? '\'' (~'\'' | '\'\'')* '\'' ;
DELIMITED : '[' (~']' | ']]')* ']' | '"' (~'"' | '""')* '"' ;
VARIABLE : '@' PART+ ;
WORD : [\p{L}_#] PART* ;
UNCLOSED : [nN]? '\'' | '[' | '"' ;

// Joined files have marks in the middle, and DOS tools end a file with Ctrl-Z.
SPACE : [\p{White_Space}\u200B\uFEFF\u001A]+ -> skip ;
LINE_COMMENT : '--' ~'\n'* -> channel(HIDDEN) ;
COMMENT_START : '/*' -> channel(HIDDEN), pushMode(COMMENT) ;

// Any other character too, so that all syntax errors are worded in one place.
SYMBOL : [-+*/%&|^<>!] '=' | '<>' | '!<' | '!>' | '::' | . ;

fragment PART : [\p{L}\p{M}\p{N}_#@$] ;

mode COMMENT;

NESTED_START : '/*' -> channel(HIDDEN), pushMode(COMMENT) ;
COMMENT_END : '*/' -> channel(HIDDEN), popMode ;
COMMENT_SPACE : [ \t\n]+ -> skip ;
COMMENT_TEXT : (~[*/ \t\n]+ | [*/]) -> channel(HIDDEN) ;

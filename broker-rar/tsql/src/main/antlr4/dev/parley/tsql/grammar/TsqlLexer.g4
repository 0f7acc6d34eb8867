lexer grammar TsqlLexer;

options { caseInsensitive = true; }

// Reserved words.
ALTER : 'ALTER' ;
ANY : 'ANY' ;
AS : 'AS' ;
AUTHORIZATION : 'AUTHORIZATION' ;
BY : 'BY' ;
CREATE : 'CREATE' ;
DEFAULT : 'DEFAULT' ;
DROP : 'DROP' ;
EXEC : 'EXEC' ;
EXECUTE : 'EXECUTE' ;
OFF : 'OFF' ;
ON : 'ON' ;
SCHEMA : 'SCHEMA' ;
WITH : 'WITH' ;

// Words that may also be names. Each is listed again in the parser's rule "word".
ACTIVATION : 'ACTIVATION' ;
COLLECTION : 'COLLECTION' ;
CONTRACT : 'CONTRACT' ;
EMPTY : 'EMPTY' ;
GO : 'GO' ;
INITIATOR : 'INITIATOR' ;
MAX_QUEUE_READERS : 'MAX_QUEUE_READERS' ;
MESSAGE : 'MESSAGE' ;
NONE : 'NONE' ;
OWNER : 'OWNER' ;
POISON_MESSAGE_HANDLING : 'POISON_MESSAGE_HANDLING' ;
PROCEDURE_NAME : 'PROCEDURE_NAME' ;
QUEUE : 'QUEUE' ;
RETENTION : 'RETENTION' ;
SELF : 'SELF' ;
SENT : 'SENT' ;
SERVICE : 'SERVICE' ;
STATUS : 'STATUS' ;
TARGET : 'TARGET' ;
TYPE : 'TYPE' ;
VALID_XML : 'VALID_XML' ;
VALIDATION : 'VALIDATION' ;
WELL_FORMED_XML : 'WELL_FORMED_XML' ;
XML : 'XML' ;

COMMA : ',' ;
DOT : '.' ;
EQUALS : '=' ;
OPEN : '(' ;
CLOSE : ')' ;
SEMICOLON : ';' ;

NUMBER : '-'? [0-9]+ ('.' [0-9]+)? ;
STRING : 'N'? '\'' (~'\'' | '\'\'')* '\'' ;
DELIMITED : '[' (~']' | ']]')* ']' | '"' (~'"' | '""')* '"' ;
WORD options { caseInsensitive = false; } : [\p{L}_#] [\p{L}\p{M}\p{N}_#@$]* ;
UNCLOSED : 'N'? '\'' | '[' | '"' ;

// Joined files have marks in the middle, and DOS tools end a file with Ctrl-Z.
SPACE options { caseInsensitive = false; } : [\p{White_Space}\u200B\uFEFF\u001A]+ -> skip ;
LINE_COMMENT : '--' ~'\n'* -> channel(HIDDEN) ;
COMMENT_START : '/*' -> channel(HIDDEN), pushMode(COMMENT) ;

// Left to the parser, so that all syntax errors are worded in one place.
OTHER : . ;

mode COMMENT;

NESTED_START : '/*' -> channel(HIDDEN), pushMode(COMMENT) ;
COMMENT_END : '*/' -> channel(HIDDEN), popMode ;
COMMENT_SPACE : [ \t\n]+ -> skip ;
COMMENT_TEXT : (~[*/ \t\n]+ | [*/]) -> channel(HIDDEN) ;

// One token decides each choice, which lets a syntax error list all that could have come next.
parser grammar TsqlParser;

options { tokenVocab = TsqlLexer; }

script : (statement | SEMICOLON | GO)* EOF ;

statement
    : CREATE (createSchemaCollection | createMessageType | createContract | createQueue | createService)
    | ALTER alterQueue
    ;

createSchemaCollection : XML SCHEMA COLLECTION qualifiedName AS STRING ;

createMessageType : MESSAGE TYPE name owner? (VALIDATION EQUALS validation)? ;

validation : NONE | EMPTY | WELL_FORMED_XML | VALID_XML WITH SCHEMA COLLECTION qualifiedName ;

createContract : CONTRACT name owner? OPEN usage (COMMA usage)* CLOSE ;

usage : name SENT BY side = (INITIATOR | TARGET | ANY) ;

createQueue : QUEUE qualifiedName queueOptions? (ON (name | DEFAULT))? ;

alterQueue : QUEUE qualifiedName queueOptions ;

queueOptions : WITH queueOption (COMMA? queueOption)* ;

queueOption
    : STATUS EQUALS onOff
    | RETENTION EQUALS onOff
    | POISON_MESSAGE_HANDLING OPEN STATUS EQUALS onOff CLOSE
    | ACTIVATION OPEN (DROP | activationOption (COMMA? activationOption)*) CLOSE
    ;

activationOption
    : STATUS EQUALS onOff
    | MAX_QUEUE_READERS EQUALS NUMBER
    | PROCEDURE_NAME EQUALS qualifiedName
    | (EXECUTE | EXEC) AS user = (SELF | OWNER | STRING)
    ;

createService : SERVICE name owner? ON QUEUE qualifiedName (OPEN contracts += name (COMMA contracts += name)* CLOSE)? ;

owner : AUTHORIZATION name ;

onOff : ON | OFF ;

qualifiedName : name (DOT DOT? name)* ;

name : DELIMITED | word ;

word
    : WORD | ACTIVATION | COLLECTION | CONTRACT | EMPTY | GO | INITIATOR | MAX_QUEUE_READERS | MESSAGE | NONE
    | OWNER | POISON_MESSAGE_HANDLING | PROCEDURE_NAME | QUEUE | RETENTION | SELF | SENT | SERVICE | STATUS
    | TARGET | TYPE | VALID_XML | VALIDATION | WELL_FORMED_XML | XML
    ;

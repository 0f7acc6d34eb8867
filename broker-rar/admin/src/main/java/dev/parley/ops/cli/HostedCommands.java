package dev.parley.ops.cli;

import dev.parley.engine.Engine;
import dev.parley.ops.socket.SocketServer;
import dev.parley.ops.socket.Visitor;
import dev.parley.ops.socket.Wire.Frame;
import dev.parley.runtime.config.Settings;
import java.io.IOException;
import java.util.List;

/** Runs, on a broker that is open, the commands that clients hand over. */
public record HostedCommands(Engine engine, Settings settings) implements SocketServer.Service {

    @Override
    public void serve(Visitor client) throws IOException {
        Frame hello = client.receive();
        client.send(Protocol.hello());
        if (!hello.word(0).equals(Protocol.NUMBER)) {
            return;
        }
        Frame command = client.receive();
        RemoteDesk desk = new RemoteDesk(client, command.word(0));
        Terminal terminal = desk.terminal(Boolean.parseBoolean(command.word(1)));
        List<String> arguments = command.words().subList(2, command.words().size());
        int status = new Commands(terminal, this).execute(arguments);
        terminal.err().flush();
        client.send(new Frame(Protocol.EXIT, String.valueOf(status)));
    }
}

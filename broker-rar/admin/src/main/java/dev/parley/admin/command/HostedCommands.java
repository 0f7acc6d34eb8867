package dev.parley.admin.command;

import dev.parley.admin.socket.CommandProtocol;
import dev.parley.admin.socket.FrameChannel.Frame;
import dev.parley.admin.socket.RemoteClientEnvironment;
import dev.parley.admin.socket.SocketClient;
import dev.parley.admin.socket.SocketServer;
import dev.parley.admin.terminal.Terminal;
import dev.parley.runtime.config.Settings;
import java.io.IOException;
import java.util.List;

/** Runs the commands of a socket's clients inside the broker that has the store open. */
public record HostedCommands(ManagedBroker broker, Settings settings) implements SocketServer.Service {

    @Override
    public void serve(SocketClient client) throws IOException {
        Frame hello = client.receive();
        client.send(CommandProtocol.hello());
        if (!hello.word(0).equals(CommandProtocol.NUMBER)) {
            return;
        }
        Frame command = client.receive();
        RemoteClientEnvironment environment = new RemoteClientEnvironment(client, command.word(0), command.word(2));
        Terminal terminal = environment.terminal(Boolean.parseBoolean(command.word(1)));
        List<String> arguments = command.words().subList(3, command.words().size());
        int status = new Commands(terminal, this).execute(arguments);
        terminal.err().flush();
        client.send(new Frame(CommandProtocol.EXIT, String.valueOf(status)));
    }
}

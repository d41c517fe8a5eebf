"""ssh's ProxyCommand in the sandbox: whatever the host, the connection goes to the sandbox's loopback port."""

import socket
import sys

if __name__ == "__main__":
    port, host = sys.argv[1:]
    with socket.create_connection(("127.0.0.1", int(port))) as line:
        line.sendall(host.encode().ljust(256))
        socket.send_fds(socket.socket(fileno=sys.stdout.fileno()), [b"\0"], [line.fileno()])

"""Stands in for ssh on a slow network: `remote_shell.py DELAY_MS HOST COMMAND...` runs the command on this machine, and
holds all bytes for so long in each direction."""
import os
import queue
import subprocess
import sys
import threading
import time


def carry(source, target, delay):
    held = queue.SimpleQueue()

    def deliver():
        while (parcel := held.get())[1]:
            time.sleep(max(parcel[0] - time.monotonic(), 0))
            try:
                target.write(parcel[1])
                target.flush()
            except OSError:
                os._exit(255)
        target.close()

    deliverer = threading.Thread(target=deliver, daemon=True)
    deliverer.start()
    data = b"."
    while data:
        try:
            data = os.read(source, 1 << 20)
        except OSError:
            data = b""
        held.put((time.monotonic() + delay, data))
    deliverer.join()


def main():
    delay = float(sys.argv[1]) / 1000
    server = subprocess.Popen(" ".join(sys.argv[3:]), shell=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    threading.Thread(target=carry, args=(0, server.stdin, delay), daemon=True).start()
    carry(server.stdout.fileno(), sys.stdout.buffer, delay)
    os._exit(server.wait() % 256)


if __name__ == "__main__":
    main()

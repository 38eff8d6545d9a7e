package main

import (
	"os"
	"testing"
)

func TestSignalStillTakesTheCursorReport(t *testing.T) {
	const report = "\x1b[12;28R"
	k := &keyboard{input: make(chan []byte, 1), signals: make(chan os.Signal, 1), queries: 1}
	k.signals <- os.Interrupt
	k.wait(nil)
	k.input <- []byte(report)
	for _, want := range []string{report, ctrlC} {
		buffer := make([]byte, 32)
		if n, _ := k.Read(buffer); string(buffer[:n]) != want {
			t.Fatalf("read %q, want %q", buffer[:n], want)
		}
	}
}

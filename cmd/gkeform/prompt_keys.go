package main

import (
	"bytes"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"
)

const (
	ctrlC  = "\x03"
	ctrlD  = "\x04"
	escape = '\x1b'

	cursorQuery = "\x1b[6n"
	// patience is how long the terminal has to answer a query or finish an escape sequence.
	patience = time.Second
)

// keyboard stands between the terminal and survey, which on its own drops keys
// that are typed ahead, takes Ctrl-D for Enter, fails on keys it doesn't know,
// waits for ever for a cursor report and leaves echo off when it is signalled.
// Each Read gives one key or one report, and every way to stop gives Ctrl-C.
type keyboard struct {
	*os.File
	input   chan []byte
	signals chan os.Signal

	partial []byte   // the start of an escape sequence
	keys    []string // typed and not yet read
	reports []string
	queries int  // cursor queries that await a report
	mute    bool // the terminal sends no reports
	stopped bool
	closed  bool // the terminal is gone
}

func newKeyboard(file *os.File) *keyboard {
	k := &keyboard{File: file, signals: make(chan os.Signal, 1)}
	signal.Notify(k.signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	return k
}

func (k *keyboard) release() { signal.Stop(k.signals) }

func (k *keyboard) Read(p []byte) (int, error) {
	if k.queries > 0 {
		k.queries--
		return copy(p, k.nextReport()), nil
	}
	for len(k.keys) == 0 && !k.stopped {
		k.wait(nil)
	}
	if k.stopped {
		return copy(p, ctrlC), nil
	}
	key := k.keys[0]
	k.keys = k.keys[1:]
	return copy(p, key), nil
}

func (k *keyboard) nextReport() string {
	deadline := time.After(patience)
	for len(k.reports) == 0 {
		// A signal does not end the wait, or the report would be typed at the user's shell.
		if k.mute || k.closed || !k.wait(deadline) {
			// survey asks for the far corner and then for the cursor. If the two are
			// the same it ends the line with a plain newline, which suits any terminal.
			k.mute = true
			return "\x1b[999;999R"
		}
	}
	report := k.reports[0]
	k.reports = k.reports[1:]
	return report
}

// wait takes in what happens next. It returns false if the deadline came first.
func (k *keyboard) wait(deadline <-chan time.Time) bool {
	if k.input == nil { // not started earlier, because on Windows survey reads the console itself
		k.input = make(chan []byte)
		go k.listen()
	}
	var unfinished <-chan time.Time
	if len(k.partial) > 0 {
		unfinished = time.After(patience)
	}
	select {
	case data, open := <-k.input:
		k.closed, k.stopped = !open, k.stopped || !open
		k.take(data)
	case <-k.signals:
		k.stopped = true
	case <-unfinished:
		k.partial = nil
	case <-deadline:
		return false
	}
	return true
}

func (k *keyboard) listen() {
	defer close(k.input)
	for {
		data := make([]byte, 256)
		n, err := k.File.Read(data)
		if err != nil {
			return
		}
		k.input <- data[:n]
	}
}

// take sorts input into keys and cursor reports.
func (k *keyboard) take(data []byte) {
	k.partial = append(k.partial, data...)
	for n := keyLength(k.partial); n > 0; n = keyLength(k.partial) {
		key := string(k.partial[:n])
		k.partial = k.partial[n:]
		switch {
		case key == ctrlD:
			k.keys = append(k.keys, ctrlC)
		case key[0] != escape, key == "\x1b[3~", n == 3 && slices.Contains([]byte("ABCDFH"), key[2]):
			k.keys = append(k.keys, key) // text, Delete, the arrows, End and Home
		case n > 3 && key[n-1] == 'R' && !k.mute:
			k.reports = append(k.reports, key)
		}
	}
}

// keyLength returns the length of the first key in data, or 0 if it is not all there.
func keyLength(data []byte) int {
	switch {
	case len(data) == 0:
		return 0
	case data[0] != escape:
		return 1
	case len(data) == 1:
		return 0
	case data[1] < ' ': // Esc, and then Enter or Ctrl-C
		return 1
	case data[1] != '[' && data[1] != 'O': // Alt and a letter
		return 2
	}
	for i := 2; i < len(data); i++ {
		if data[i] < ' ' {
			return i
		}
		if data[i] >= '@' {
			return i + 1
		}
	}
	return 0
}

// screen tells the keyboard when survey is waiting for a cursor report.
type screen struct {
	*os.File
	keys *keyboard
}

func (s screen) Write(p []byte) (int, error) {
	s.keys.queries += bytes.Count(p, []byte(cursorQuery))
	return s.File.Write(p)
}

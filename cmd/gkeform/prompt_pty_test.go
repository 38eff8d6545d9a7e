//go:build linux

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
	"golang.org/x/sys/unix"
)

const (
	enter = "\r"
	down  = "\x1b[B"
	// stall is how long a test waits before it reports a hang.
	stall = time.Minute
)

// console is the real program running in a pseudo-terminal, in an empty folder.
type console struct {
	t         *testing.T
	dir       string
	cmd       *exec.Cmd
	ptmx, tty *os.File
	screen    vt10x.Terminal
	before    unix.Termios
}

type consoleOptions struct {
	dir  string // default: a new one
	env  []string
	mute bool // the terminal never reports its cursor
}

func startConsole(t *testing.T, opts consoleOptions, args ...string) *console {
	t.Helper()
	ptmx, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { tty.Close(); ptmx.Close() })
	const columns, rows = 100, 120
	if err := pty.Setsize(ptmx, &pty.Winsize{Cols: columns, Rows: rows}); err != nil {
		t.Fatal(err)
	}
	var replies io.Writer = ptmx
	if opts.mute {
		replies = io.Discard
	}
	c := &console{t: t, dir: opts.dir, ptmx: ptmx, tty: tty, screen: vt10x.New(vt10x.WithWriter(replies), vt10x.WithSize(columns, rows))}
	if c.dir == "" {
		c.dir = t.TempDir()
	}
	c.before = c.termios()
	go func() {
		for output := bufio.NewReader(ptmx); c.screen.Parse(output) == nil; {
			continue
		}
	}()

	c.cmd = exec.CommandContext(t.Context(), "gkeform", args...) // TestMain puts it on PATH
	c.cmd.Dir, c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = c.dir, tty, tty, tty
	c.cmd.Env = append(append(os.Environ(), "TERM=xterm", "CLOUDSDK_CORE_PROJECT="), opts.env...)
	c.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return c
}

func (c *console) termios() unix.Termios {
	c.t.Helper()
	state, err := unix.IoctlGetTermios(int(c.tty.Fd()), unix.TCGETS)
	if err != nil {
		c.t.Fatal(err)
	}
	return *state
}

// text returns the screen without its padding.
func (c *console) text() string {
	var b strings.Builder
	for line := range strings.Lines(c.screen.String()) {
		b.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return strings.TrimRight(b.String(), "\n") + "\n"
}

func (c *console) await(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(stall); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("never saw %s; the screen is:\n%s", what, c.text())
		}
	}
}

func (c *console) see(text string) {
	c.t.Helper()
	c.await(text, func() bool { return strings.Contains(c.text(), text) })
}

func (c *console) press(keys string) {
	c.t.Helper()
	if _, err := c.ptmx.WriteString(keys); err != nil {
		c.t.Fatal(err)
	}
}

// answer waits for a question, then types keys and Enter.
func (c *console) answer(question, keys string) {
	c.t.Helper()
	c.see("? " + question)
	c.press(keys + enter)
}

// exits checks the exit status, and that the terminal is as it was found.
func (c *console) exits(want int) {
	c.t.Helper()
	watchdog := time.AfterFunc(stall, func() { _ = c.cmd.Process.Kill() })
	defer watchdog.Stop()
	if err := c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != want {
		c.t.Fatalf("exit: %v, want status %d; the screen is:\n%s", err, want, c.text())
	}
	if after := c.termios(); after != c.before {
		c.t.Errorf("the terminal's mode went from %+v to %+v", c.before, after)
	}
	c.await("the cursor", func() bool {
		c.screen.Lock()
		defer c.screen.Unlock()
		return c.screen.CursorVisible()
	})
}

func (c *console) wroteNothing() {
	c.t.Helper()
	if entries, err := os.ReadDir(c.dir); err != nil || len(entries) > 0 {
		c.t.Errorf("the folder holds %v (%v)", entries, err)
	}
}

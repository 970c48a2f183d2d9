package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"tfrepair/internal/lab"
)

// wall times a command, which must succeed.
func (b *bench) wall(cmd *exec.Cmd) float64 {
	start := time.Now()
	lab.Exec(b.t, cmd).WantExit(0)
	return time.Since(start).Seconds()
}

// A clock runs a command and returns a time in seconds.
type clock func(*exec.Cmd) float64

// A work prepares a command, has the clock run it, and returns the clock's time.
type work func(clock) float64

// timed compares wall times. It also reports CPU times, which other programs on the machine disturb less.
func (b *bench) timed(measured, against work) pair {
	var measuredCPU, againstCPU float64
	adding := func(total *float64) clock {
		return func(cmd *exec.Cmd) float64 {
			seconds := b.wall(cmd)
			*total += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return seconds
		}
	}
	return pair{
		work:    func() float64 { return measured(adding(&measuredCPU)) },
		against: func() float64 { return against(adding(&againstCPU)) },
		remark:  func() string { return "in CPU time " + times(measuredCPU/againstCPU) },
	}
}

// untilText times a command until it first shows something on a terminal, and ends it.
func (b *bench) untilText(cmd *exec.Cmd) float64 {
	start := time.Now()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120})
	b.must(err)
	defer terminal.Close()
	var output []byte
	for chunk := make([]byte, 4096); strings.TrimSpace(ansi.Strip(string(output))) == ""; {
		n, err := terminal.Read(chunk)
		b.must(err)
		output = append(output, chunk[:n]...)
	}
	seconds := time.Since(start).Seconds()
	if !strings.Contains(string(output), ansi.SetModeAltScreenSaveCursor) {
		b.t.Fatalf("the app did not open: %q", output)
	}
	b.must(cmd.Process.Signal(syscall.SIGTERM))
	_, _ = io.Copy(io.Discard, terminal) // ends with an error when the app has gone
	_ = cmd.Wait()
	return seconds
}

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// own returns the CPU time and the peak memory of a command without its children.
// The resource usage that comes with an exit status includes the children, so own reads /proc.
func (b *bench) own(cmd *exec.Cmd) (seconds, megabytes float64) {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	b.must(cmd.Start())
	read := func(name string) string {
		text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", cmd.Process.Pid, name))
		if err != nil {
			b.t.Fatalf("this row needs Linux: %v", err)
		}
		return string(text)
	}
	number := func(text string) float64 {
		n, err := strconv.ParseFloat(text, 64)
		b.must(err)
		return n
	}
	// After a process ends, and until Wait, /proc has its times but not its memory.
	for ended := false; !ended; time.Sleep(5 * time.Millisecond) {
		peak := peakMemory.FindStringSubmatch(read("status"))
		ended = peak == nil
		if !ended {
			megabytes = number(peak[1]) * 1024 / 1e6
		}
	}
	const userField, systemField, ticksPerSecond = 13, 14, 100
	stat := strings.Fields(read("stat"))
	if err := cmd.Wait(); err != nil {
		b.t.Fatalf("%v\n%s", err, &output)
	}
	return (number(stat[userField]) + number(stat[systemField])) / ticksPerSecond, megabytes
}

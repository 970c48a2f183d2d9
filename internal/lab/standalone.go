package lab

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
)

// Standalone is the main function of a program that uses the lab as a test does. It returns the exit code. Cleanup
// functions also run after a failure or a signal.
func Standalone(run func(T)) int {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt,
		syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer cancel()
	p := &program{ctx: ctx}
	done := make(chan struct{})
	go func() {
		defer close(done)
		run(p)
	}()
	<-done
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
	return p.exit
}

type program struct {
	ctx      context.Context
	cleanups []func()
	exit     int
}

func (p *program) Helper() {}

func (p *program) Context() context.Context { return p.ctx }

func (p *program) Cleanup(f func()) { p.cleanups = append(p.cleanups, f) }

func (p *program) Skipf(format string, args ...any) { p.Fatalf(format, args...) }

func (p *program) Fatalf(format string, args ...any) {
	p.exit = 130
	if p.ctx.Err() == nil {
		p.exit = 1
		fmt.Fprintf(os.Stderr, format+"\n", args...)
	}
	runtime.Goexit()
}

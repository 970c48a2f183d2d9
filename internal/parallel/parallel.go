// Package parallel runs functions side by side, and hands a panic in any of them
// to the caller. On a goroutine of its own it would end the program with exit
// code 2, which means "findings", and leave temporary plans behind.
package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Do runs the functions at once and returns the first error, which also
// cancels the context of the others.
func Do(ctx context.Context, work ...func(context.Context) error) error {
	return Each(ctx, len(work), len(work), func(ctx context.Context, i int) error { return work[i](ctx) })
}

// Each is Do for work(0) to work(count-1), at most limit at a time.
func Each(ctx context.Context, count, limit int, work func(context.Context, int) error) error {
	var crash atomic.Pointer[string]
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(limit, 1))
	for i := range count {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					crash.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
					err = errors.New("panic")
				}
			}()
			return work(ctx, i)
		})
	}
	err := group.Wait()
	if cause := crash.Load(); cause != nil {
		panic(*cause)
	}
	return err
}

// Map returns work's result for each item, in order, working on at most limit at a time.
func Map[In, Out any](items []In, limit int, work func(In) Out) []Out {
	results := make([]Out, len(items))
	_ = Each(context.Background(), len(items), limit, func(_ context.Context, i int) error {
		results[i] = work(items[i])
		return nil
	})
	return results
}

// Recover turns a panic into an error. Left alone, it would exit with 2, which
// callers take to mean that the run worked and has findings.
func Recover(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("crashed, which is a bug in tfrepair: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}

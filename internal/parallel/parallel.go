// Package parallel runs functions concurrently, and passes a panic in any of them to the caller. A panic in a plain
// goroutine would end the program with exit code 2, which means "findings", and would leave temporary plans on disk.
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

// Each is like Do, for work(0) to work(count-1), with at most limit calls running at a time.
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

// Recover turns a panic into an error. A panic would exit with code 2, which scripts read as a successful run that has
// findings.
func Recover(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("crashed, which is a bug in tfrepair: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}

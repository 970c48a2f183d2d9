package hcpapi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"time"
)

// The pause between two polls grows from firstPause to longestPause.
const (
	firstPause   = 100 * time.Millisecond
	longestPause = 2 * time.Second
)

// maxFailedPolls is how many polls in a row may fail. A plan can take an hour, and a lost connection should not
// end the wait.
const maxFailedPolls = 5

// poll calls check until it reports done.
func poll(ctx context.Context, check func() (done bool, err error)) error {
	for pause, failures := firstPause, 0; ; pause = min(pause*3/2, longestPause) {
		done, err := check()
		if failures++; err == nil {
			failures = 0
		}
		if done && err == nil || failures == maxFailedPolls {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// AwaitPlan waits for the end of a run's plan, and returns the run as it is then.
// It copies the plan's log as it arrives, and calls onStatus for each new status.
func (w *Workspace) AwaitPlan(ctx context.Context, id string, output io.Writer, onStatus func(*Run)) (*Run, error) {
	var last *Run
	log := runLog{client: w.client, output: output}
	err := poll(ctx, func() (bool, error) {
		run, err := w.Run(ctx, id)
		if err != nil {
			return false, err
		}
		if last == nil || run.Status != last.Status {
			onStatus(run)
		}
		last = run
		if !run.planEnded() {
			return false, log.catchUp(ctx, run.Plan)
		}
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	return last, log.finish(ctx, last.Plan)
}

// CopyLog writes what a phase has logged so far.
func (w *Workspace) CopyLog(ctx context.Context, phase Phase, output io.Writer) error {
	return (&runLog{client: w.client, output: output}).finish(ctx, phase)
}

// A runLog is read by offset. go-tfe's own reader does not retry a 429, and pauses for a second at the end.
type runLog struct {
	client       *Client
	output       io.Writer
	offset       int
	opened, shut bool // the marks for the start and the end of the text have been read
}

const (
	startOfText = "\x02"
	endOfText   = "\x03"
	logPiece    = 1 << 20
)

func (l *runLog) catchUp(ctx context.Context, phase Phase) error {
	for phase.Began() && phase.logURL != "" && !l.shut {
		var piece bytes.Buffer
		query := url.Values{"offset": {strconv.Itoa(l.offset)}, "limit": {strconv.Itoa(logPiece)}}
		err := l.client.get(ctx, phase.logURL, query, &piece)
		if err == nil && l.offset > maxAnswer {
			err = fmt.Errorf("it is larger than the limit of %d MiB", maxAnswer>>20)
		}
		if err != nil || piece.Len() == 0 {
			return l.client.failed("reading the log of "+phase.id, err)
		}
		text := piece.Bytes()
		if l.offset == 0 {
			text, l.opened = bytes.CutPrefix(text, []byte(startOfText))
		}
		text, l.shut = bytes.CutSuffix(text, []byte(endOfText))
		l.offset += piece.Len()
		if _, err := l.output.Write(text); err != nil {
			return err
		}
	}
	return nil
}

// finish waits briefly for the end of the log, which may arrive after the status. A killed phase never writes
// the end mark.
func (l *runLog) finish(ctx context.Context, phase Phase) error {
	const maxPolls = 8
	polls := 0
	return poll(ctx, func() (bool, error) {
		err := l.catchUp(ctx, phase)
		polls++
		return l.shut || !l.opened || polls >= maxPolls, err
	})
}

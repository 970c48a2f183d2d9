package refusal_test

import (
	"errors"
	"io"
	"testing"

	"tfrepair/internal/refusal"
)

func TestAnErrorKeepsItsReasonAndItsCause(t *testing.T) {
	const taken, gone refusal.Reason = "it is taken", "it is gone"
	err := taken.About("a.b", "reading %s: %w", "a.b", io.EOF)
	if !errors.Is(err, taken) || !errors.Is(err, io.EOF) || errors.Is(err, gone) {
		t.Errorf("%v has the wrong reasons", err)
	}
	if refused, _ := errors.AsType[*refusal.Error](err); refused.Subject != "a.b" || err.Error() != "reading a.b: EOF" {
		t.Errorf("got %+v", refused)
	}
}

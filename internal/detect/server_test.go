package detect_test

import (
	"slices"
	"testing"

	"tfrepair/internal/detect"
)

var (
	idFound     = detect.Observation{Unique: true, Found: true}
	idMissing   = detect.Observation{Unique: true}
	nameFound   = detect.Observation{Found: true}
	nameMissing = detect.Observation{}
)

func TestJudgeServer(t *testing.T) {
	type seen = []detect.Observation
	for name, tt := range map[string]struct {
		seen seen
		want detect.ServerEvidence
	}{
		"nothing to go by":             {nil, detect.ServerUnproven},
		"every name is missing":        {seen{nameMissing}, detect.ServerContradicted},
		"one name is there":            {seen{nameMissing, nameFound}, detect.ServerMatchedByName},
		"a missing ID outweighs names": {seen{nameFound, idMissing}, detect.ServerContradicted},
		"one ID outweighs all":         {seen{idMissing, nameMissing, idFound}, detect.ServerIdentified},
	} {
		if got := detect.JudgeServer(slices.Values(tt.seen)); got != tt.want {
			t.Errorf("%s: got level %d, want %d", name, got, tt.want)
		}
	}
}

func TestJudgeServerAsksNoFurtherOnceItIsSure(t *testing.T) {
	detect.JudgeServer(func(yield func(detect.Observation) bool) {
		if yield(idFound) {
			t.Error("another observation, which may cost a call, was asked for")
		}
	})
}

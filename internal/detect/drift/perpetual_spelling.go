package drift

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

// A respelling is a configured value that the server stores in another format.
type respelling struct {
	path             attr.Path
	configured, live attr.Value
	as               string // such as "the same duration"
	// meaningful is set if the two formats may have different meanings, so that the user may have intended the change.
	meaningful bool
}

// serverless matches the types that have no server, and so store a value unchanged.
var serverless = regexp.MustCompile(`^(terraform|null|random|time|tls|local)_`)

// freeText matches the attributes that servers do not normalise.
var freeText = naming(`description|comment|title|display_name|metadata|tags?|labels|annotations|value|data|content`)

// respellings lists the parts of an update that only change the format of the object's current value.
func respellings(pass *detect.Pass, planned *tfplan.Change) []respelling {
	if planned.Action != tfplan.Update || planned.Importing || serverless.MatchString(planned.Address.Type) {
		return nil
	}
	var found []respelling
	outside := pass.Plan.Drifted(planned.Address)
	for _, d := range detect.ExactDiff(planned.Before(), planned.After()) {
		if len(d.Path) == 0 || d.After.HasUnknown() || d.Before.IsEmpty() || d.After.IsEmpty() {
			continue
		}
		r := respelling{path: d.Path, configured: d.After, live: d.Before}
		wasApplied := outside != nil && detect.Identical(outside.Before().Get(d.Path...), d.After)
		r.as, r.meaningful = sameButFor(d.After, d.Before, wasApplied)
		if r.as != "" && (!r.meaningful || !freeText.MatchString(d.Path.String())) {
			found = append(found, r)
		}
	}
	return found
}

// sameButFor says in what way a live value equals the configured value. In a plan, that looks the same as an edit
// that is not applied yet, so the live value must also be in a format that servers produce. wasApplied is set if
// the state shows that the configured format was already sent to the server.
func sameButFor(configured, live attr.Value, wasApplied bool) (as string, meaningful bool) {
	if live.Kind() == attr.KindList {
		came, went := detect.CameAndWent(configured, live)
		texts := lists.Map(live.Items(), attr.Value.Text)
		if len(came)+len(went) == 0 && !slices.Contains(texts, "") && slices.IsSorted(texts) &&
			!detect.Satisfies(live, configured) {
			return "the same items in another order", true
		}
		return "", false
	}
	ours, theirs := configured.Text(), live.Text()
	switch {
	case live.Kind() != attr.KindString || configured.Kind() != attr.KindString:
	case sameDuration(ours, theirs):
		return "the same duration", false
	case sameTime(ours, theirs):
		return "the same time", false
	case configured.CanonicalText() == live.CanonicalText() && (wasApplied || isCompact(theirs) || !isCompact(ours)):
		return "the same JSON document", false
	case theirs == strings.ToLower(ours) || theirs == strings.ToUpper(ours):
		return "the same text in another letter case", true
	}
	return "", false
}

func isCompact(document string) bool {
	var compact bytes.Buffer
	return json.Compact(&compact, []byte(document)) == nil && compact.Len() == len(document)
}

// sameDuration reports whether two durations are equal, and the live one is in seconds or in Go's format.
func sameDuration(configured, live string) bool {
	ours, ok := parseDuration(configured)
	seconds := strconv.FormatFloat(ours.Seconds(), 'f', -1, 64)
	return ok && slices.Contains([]string{seconds, seconds + "s", ours.String()}, live)
}

var durationParts = regexp.MustCompile(`^(?:(\d+)d)?(.*[hms])?$`)

func parseDuration(text string) (time.Duration, bool) {
	if seconds, err := strconv.Atoi(text); err == nil && strconv.Itoa(seconds) == text {
		return time.Duration(seconds) * time.Second, true
	}
	parts := durationParts.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	days, _ := strconv.Atoi(parts[1]) // there may be none
	rest, err := time.ParseDuration("0s" + parts[2])
	return time.Duration(days)*24*time.Hour + rest, err == nil && (parts[2] == "" || parts[2][0] <= '9')
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04:05Z07", "2006-01-02 15:04:05 -0700 MST", time.DateTime, time.DateOnly, time.RFC1123,
}

func sameTime(configured, live string) bool {
	parse := func(text string) (time.Time, bool) {
		for _, layout := range timeLayouts {
			if parsed, err := time.Parse(layout, text); err == nil {
				return parsed, true
			}
		}
		return time.Time{}, false
	}
	ours, isTime := parse(configured)
	theirs, alsoTime := parse(live)
	return isTime && alsoTime && ours.Equal(theirs)
}

func (r respelling) diff() perpetualDiff {
	d := perpetualDiff{
		path: r.path, title: "Value that the server rewrites", remedy: fix.KindEdit, doubtful: r.meaningful,
		summary: fmt.Sprintf("the server stores %s in another format", r.path),
		evidence: []string{fmt.Sprintf("%s: the server has %s for %s, which is %s",
			r.path, r.live, r.configured, r.as)},
		advice: fmt.Sprintf("Write %s as %s.", r.path, r.live),
	}
	if r.live.IsSensitive() {
		d.advice = fmt.Sprintf("Write %s exactly as the server stores it.", r.path)
	}
	if r.meaningful {
		d.advice += " If you meant to change it, apply once: the finding comes back only if the server rewrites it."
	}
	return d
}

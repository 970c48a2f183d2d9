package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/attr"
)

// TimeFormat is how a provider writes a time.
type TimeFormat string

// The formats that providers use.
const (
	FormatRFC3339   TimeFormat = "rfc3339"
	FormatGo        TimeFormat = "go"   // as time.Time prints itself
	FormatDate      TimeFormat = "date" // midnight UTC at the start of that day
	FormatUnix      TimeFormat = "unix"
	FormatUnixMilli TimeFormat = "unix_ms"
)

var layouts = map[TimeFormat]string{
	FormatRFC3339: time.RFC3339,
	FormatGo:      "2006-01-02 15:04:05 -0700 MST",
	FormatDate:    time.DateOnly,
}

// Parse reads a time. Providers write "never" as an empty string, zero, a negative number or the year 1. Each
// of those gives the zero Time.
func (f TimeFormat) Parse(text string) (at time.Time, err error) {
	if text == "" {
		return time.Time{}, nil
	}
	if layout, ok := layouts[f]; ok {
		at, err = time.Parse(layout, text)
	} else {
		var n int64
		n, err = strconv.ParseInt(text, 10, 64)
		at = time.Unix(n, 0)
		if f == FormatUnixMilli {
			at = time.UnixMilli(n)
		}
	}
	if err != nil {
		return time.Time{}, fmt.Errorf("not a time in the format %q", f)
	}
	if at.Unix() <= 0 {
		return time.Time{}, nil
	}
	return at.UTC(), nil
}

// Format is the inverse of Parse.
func (f TimeFormat) Format(at time.Time) string {
	if layout, ok := layouts[f]; ok {
		return at.UTC().Format(layout)
	}
	if f == FormatUnixMilli {
		return strconv.FormatInt(at.UnixMilli(), 10)
	}
	return strconv.FormatInt(at.Unix(), 10)
}

// Unit is the unit of a lifetime that is written as a bare number.
type Unit string

// The units of a lifetime.
const (
	Seconds Unit = "seconds"
	Hours   Unit = "hours"
	Days    Unit = "days"
)

var units = map[Unit]time.Duration{Seconds: time.Second, Hours: time.Hour, Days: 24 * time.Hour}

// parse returns zero for text that is not a duration, such as "forever".
func (u Unit) parse(text string) time.Duration {
	unit := units[u]
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, unit = days, units[Days]
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		if length := time.Duration(n) * unit; n > 0 && int64(length/unit) == n {
			return length
		}
		return 0
	}
	length, _ := time.ParseDuration(text)
	return max(length, 0)
}

// A Life is the validity period of a credential. A field is zero if the resource's attributes do not give it,
// or if there is no limit.
type Life struct {
	End    time.Time
	Length time.Duration
}

// Life reads the credential's validity period from the resource's attributes.
func (t Token) Life(values attr.Value) (Life, error) {
	text := func(path string) string { return values.Get(strings.Split(path, ".")...).Text() }
	end, err := t.TimeFormat.Parse(text(t.ExpiresAt))
	if err != nil {
		return Life{}, fmt.Errorf("%s is %w", t.ExpiresAt, err)
	}
	life := Life{End: end, Length: t.LifetimeUnit.parse(text(t.Lifetime))}
	start, err := t.TimeFormat.Parse(text(t.IssuedAt))
	switch {
	case err != nil && t.ExpiresAt == "":
		return Life{}, fmt.Errorf("%s is %w", t.IssuedAt, err)
	case start.IsZero():
	case end.After(start):
		life.Length = end.Sub(start)
	case t.ExpiresAt == "" && life.Length > 0:
		life.End = start.Add(life.Length)
	}
	return life, nil
}

// ParseFixedDate reads the FixedDate argument.
func (t Token) ParseFixedDate(text string) (time.Time, error) { return t.argumentFormat().Parse(text) }

// FormatFixedDate writes the FixedDate argument.
func (t Token) FormatFixedDate(at time.Time) string { return t.argumentFormat().Format(at) }

// argumentFormat returns the format of the FixedDate argument. That is TimeFormat only if the argument is also
// the expiry attribute.
func (t Token) argumentFormat() TimeFormat {
	if t.FixedDate == t.ExpiresAt {
		return t.TimeFormat
	}
	return FormatRFC3339
}

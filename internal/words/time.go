package words

import "time"

// Time formats a time to the minute, in UTC.
func Time(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

// About formats a duration in its largest whole unit.
func About(d time.Duration) string {
	for _, unit := range []struct {
		name   string
		length time.Duration
	}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}} {
		if d >= unit.length {
			return Count(int(d/unit.length), unit.name)
		}
	}
	return "less than a minute"
}

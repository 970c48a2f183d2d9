// Package secret makes text from state, logs and servers fit to show: known
// secrets are masked, and nothing in it can steer a terminal.
package secret

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/attr"
)

// MinLength is the shortest secret that is looked for in free text. Masking
// "true" or "root" wherever it appears would garble messages and protect
// nothing. Attribute values are masked by their marks, whatever their length.
const MinLength = 6

const placeholder = "(sensitive)"

// A Masker removes known secrets from text. The zero Masker is ready to use,
// and is safe for concurrent use.
type Masker struct {
	mu       sync.Mutex
	pending  []func() []string
	known    map[string]bool
	replacer *strings.Replacer
}

// Learn adds the secrets that source returns. It is called at the next Mask, so
// that a run with nothing to say never pays for collecting them.
func (m *Masker) Learn(source func() []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pending = append(m.pending, source)
}

// Mask returns the text cleaned, with every known secret replaced.
func (m *Masker) Mask(text string) string {
	if text == "" {
		return ""
	}
	// Cleaning comes first, since a colour code may sit inside a secret.
	return m.current().Replace(Clean(text))
}

// Finds reports whether the text holds a known secret.
func (m *Masker) Finds(text string) bool { return m.Mask(text) != Clean(text) }

// MaskAll masks each of the texts.
func (m *Masker) MaskAll(texts []string) []string {
	masked := slices.Clone(texts)
	for i, text := range masked {
		masked[i] = m.Mask(text)
	}
	return masked
}

// MaskError returns an error that reads masked but still unwraps to err.
func (m *Masker) MaskError(err error) error {
	if err == nil {
		return nil
	}
	return maskedError{m.Mask(err.Error()), err}
}

type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

func (m *Masker) current() *strings.Replacer {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.replacer != nil && len(m.pending) == 0 {
		return m.replacer
	}
	if m.known == nil {
		m.known = map[string]bool{}
	}
	for _, source := range m.pending {
		for _, secret := range source() {
			for _, form := range forms(secret) {
				form = strings.TrimSpace(Clean(form))
				if len(form) >= MinLength {
					m.known[form] = true
				}
			}
		}
	}
	m.pending = nil
	// Longest first, or a secret that starts with another would be half shown.
	longestFirst := slices.SortedFunc(maps.Keys(m.known), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pairs := make([]string, 0, 2*len(longestFirst))
	for _, form := range longestFirst {
		pairs = append(pairs, form, placeholder)
	}
	m.replacer = strings.NewReplacer(pairs...)
	return m.replacer
}

// minLineLength keeps the short lines of a secret document, such as "}", readable elsewhere.
const minLineLength = 16

// forms lists the ways in which a message may quote a secret: as it is, encoded,
// rewrapped, or one line or one JSON string of it at a time.
func forms(secret string) []string {
	all := append(encodings(secret), secret, strings.Join(strings.Fields(secret), " "))
	for line := range strings.Lines(secret) {
		if len(strings.TrimSpace(line)) >= minLineLength {
			all = append(all, line)
		}
	}
	if strings.HasPrefix(secret, "{") {
		if doc, err := attr.Parse([]byte(secret)); err == nil {
			all = append(all, doc.Strings()...)
		}
	}
	return all
}

// Clean drops escape sequences, control characters and direction overrides.
// Newlines and tabs stay.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(text, "\uFFFD")))
}

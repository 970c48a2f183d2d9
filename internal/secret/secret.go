// Package secret makes text from states, logs and servers safe to show. It masks known secrets, and removes the
// characters that can control a terminal.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// MinLength is the length of the shortest secret that is masked in free text. Masking "true" or "root" everywhere
// would make messages unreadable and protect nothing. A sensitive attribute value is masked whatever its length.
const MinLength = 6

const placeholder = "(sensitive)"

// A Masker removes known secrets from text. The zero Masker is ready to use,
// and is safe for concurrent use.
type Masker struct {
	mu      sync.Mutex
	pending []func() []string
	// known has each form of each secret, keyed by its first MinLength bytes. The longest form comes first,
	// because a secret that starts with another secret would otherwise be partly shown.
	known map[string][]form
	// starts marks the first byte of each form, so that most bytes of a text need no look-up in known.
	starts [256]bool

	pendingPublic []func() Public
	public        publicIndex
}

// Learn adds the secrets that source returns. The next Mask calls source, so a run that shows no text does not
// spend time on collecting them.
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
	text = Clean(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.index()
	if len(m.known) == 0 {
		return text
	}
	exempt := sync.OnceValue(func() spans { return m.publicSpans(text) })
	var masked strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if !m.starts[text[at]] {
			continue
		}
		if length := m.secretAt(text, at, exempt); length > 0 {
			masked.WriteString(text[copied:at] + placeholder)
			copied, at = at+length, at+length-1
		}
	}
	return masked.String() + text[copied:]
}

// secretAt returns the length of the secret that starts at an offset, or 0.
func (m *Masker) secretAt(text string, at int, exempt func() spans) int {
	for _, f := range m.known[text[at:min(at+MinLength, len(text))]] {
		found := span{at, at + len(f.text)}
		if !strings.HasPrefix(text[at:], f.text) || exempt().addresses.contain(found) {
			continue
		}
		if found.isQuotedIn(text) || !f.onlyQuoted && (found.isValueIn(text) || !exempt().words.contain(found)) {
			return len(f.text)
		}
	}
	return 0
}

// Finds reports whether the text contains a known secret.
func (m *Masker) Finds(text string) bool { return m.Mask(text) != Clean(text) }

// MaskAll masks each of the texts.
func (m *Masker) MaskAll(texts []string) []string {
	masked := slices.Clone(texts)
	for i, text := range masked {
		masked[i] = m.Mask(text)
	}
	return masked
}

// MaskError returns an error whose text is masked, and which still unwraps to err.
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

// index adds the secrets that were learnt since its last call.
func (m *Masker) index() {
	if m.known == nil {
		m.known = map[string][]form{}
	}
	for _, source := range m.pending {
		for _, secret := range source() {
			for _, f := range forms(secret) {
				m.add(form{strings.TrimSpace(Clean(f.text)), f.onlyQuoted})
			}
		}
	}
	m.pending = nil
}

func (m *Masker) add(f form) {
	if len(f.text) < MinLength {
		return
	}
	m.starts[f.text[0]] = true
	alike := m.known[f.text[:MinLength]]
	i, found := slices.BinarySearchFunc(alike, f, func(a, b form) int {
		return cmp.Or(cmp.Compare(len(b.text), len(a.text)), cmp.Compare(a.text, b.text))
	})
	if found {
		alike[i].onlyQuoted = alike[i].onlyQuoted && f.onlyQuoted
		return
	}
	m.known[f.text[:MinLength]] = slices.Insert(alike, i, f)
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

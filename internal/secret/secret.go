// Package secret makes text from state, logs and servers fit to show: known
// secrets are masked, and nothing in it can steer a terminal.
package secret

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
)

// MinLength is the shortest secret that is looked for in free text. Masking
// "true" or "root" wherever it appears would garble messages and protect
// nothing. Attribute values are masked by their marks, whatever their length.
const MinLength = 6

const placeholder = "(sensitive)"

// A Masker removes known secrets from text. The zero Masker is ready to use,
// and is safe for concurrent use.
type Masker struct {
	mu      sync.Mutex
	pending []func() []string
	// known holds each form of each secret under its first MinLength bytes, longest
	// first: a secret that starts with another would otherwise be half shown.
	known map[string][]form
	// starts marks the first byte of each, which spares most bytes of a text a look into known.
	starts [256]bool

	pendingPublic []func() Public
	public        publicIndex
}

// A form is one way in which a text may hold a secret.
type form struct {
	text string
	// onlyQuoted is set for a part of a secret that is a name, such as a user's.
	onlyQuoted bool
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
	text = Clean(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.index()
	if len(m.known) == 0 {
		return text
	}
	spared := sync.OnceValue(func() spans { return m.publicSpans(text) })
	var masked strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if !m.starts[text[at]] {
			continue
		}
		if length := m.secretAt(text, at, spared); length > 0 {
			masked.WriteString(text[copied:at] + placeholder)
			copied, at = at+length, at+length-1
		}
	}
	return masked.String() + text[copied:]
}

// secretAt returns the length of the secret that starts at an offset, or 0.
func (m *Masker) secretAt(text string, at int, spared func() spans) int {
	for _, f := range m.known[text[at:min(at+MinLength, len(text))]] {
		found := span{at, at + len(f.text)}
		if !strings.HasPrefix(text[at:], f.text) || spared().addresses.hold(found) {
			continue
		}
		if found.isQuotedIn(text) || !f.onlyQuoted && (found.isValueIn(text) || !spared().words.hold(found)) {
			return len(f.text)
		}
	}
	return 0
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

// index takes in the secrets that were learnt since the last call.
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

// minLineLength keeps the short lines of a secret document, such as "}", readable elsewhere.
const minLineLength = 16

// forms lists the ways in which a message may quote a secret: as it is, encoded,
// rewrapped, or one line or one JSON string of it at a time.
func forms(secret string) []form {
	texts := append(encodings(secret), secret, strings.Join(strings.Fields(secret), " "))
	for line := range strings.Lines(secret) {
		if len(strings.TrimSpace(line)) >= minLineLength {
			texts = append(texts, line)
		}
	}
	all := lists.Map(texts, func(text string) form { return form{text: text} })
	if strings.HasPrefix(secret, "{") {
		doc, _ := attr.Parse([]byte(secret)) // any other text has no fields
		all = append(all, fieldForms(doc)...)
	}
	return all
}

func fieldForms(doc attr.Value) []form {
	var all []form
	for _, name := range doc.Keys() {
		switch field := doc.Get(name); {
		case field.Kind() == attr.KindObject:
			all = append(all, fieldForms(field)...)
		case namingField.MatchString(name) && !slices.ContainsFunc(field.Items(), isNested):
			all = append(all, lists.Map(field.Strings(), func(text string) form { return form{text, true} })...)
		default:
			for _, text := range field.Strings() {
				all = append(all, forms(text)...)
			}
		}
	}
	return all
}

func isNested(item attr.Value) bool { return item.Len() > 0 }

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

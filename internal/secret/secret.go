// Package secret makes text from states, logs and servers safe to show. It masks known secrets, and removes the
// characters that can control a terminal.
package secret

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"tfrepair/internal/lists"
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
	// known has a hash of each form of each secret, with the form's onlyQuoted. The forms themselves
	// would take several times the memory of the secrets. A collision could only mask too much.
	known map[uint64]bool
	// lengths has the lengths of the forms that start with the same MinLength bytes. The longest comes
	// first, because a secret that starts with another secret would otherwise be partly shown.
	lengths map[prefix][]int
	// starts marks the first byte of each form, so that most bytes of a text need no look-up in lengths.
	starts [256]bool

	pendingPublic []func() Public
	public        publicIndex
}

type prefix [MinLength]byte

func prefixOf(text string) (p prefix) {
	copy(p[:], text)
	return p
}

var seed = maphash.MakeSeed()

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
	for _, length := range m.lengths[prefixOf(text[at:])] {
		found := span{at, at + length}
		if found.end > len(text) {
			continue
		}
		onlyQuoted, known := m.known[maphash.String(seed, text[at:found.end])]
		if !known || exempt().addresses.contain(found) {
			continue
		}
		if found.isQuotedIn(text) || !onlyQuoted && (found.isValueIn(text) || !exempt().words.contain(found)) {
			return length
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
		m.known, m.lengths = map[uint64]bool{}, map[prefix][]int{}
	}
	for _, source := range m.pending {
		for secret := range lists.Set(source()) { // the state and the plan have mostly the same secrets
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
	hash := maphash.String(seed, f.text)
	onlyQuoted, known := m.known[hash]
	m.known[hash] = f.onlyQuoted && (onlyQuoted || !known)

	start := prefixOf(f.text)
	if i, found := slices.BinarySearchFunc(m.lengths[start], len(f.text), longestFirst); !found {
		m.lengths[start] = slices.Insert(m.lengths[start], i, len(f.text))
	}
}

func longestFirst(a, b int) int { return cmp.Compare(b, a) }

// Clean drops escape sequences, control characters and direction overrides.
// Newlines and tabs stay.
func Clean(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, ansi.Strip(strings.ToValidUTF8(text, "\uFFFD")))
}

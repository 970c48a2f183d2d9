package secret

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"tfrepair/internal/lists"
)

// Public lists the names that are never masked. A secret may happen to be part of such a name. Masking that part
// would break a command, and would also reveal the secret.
type Public struct {
	// ResourceTypes are the resource types whose addresses are not masked.
	ResourceTypes []string
	// Names are the names of files, directories and workspaces.
	Names []string
}

// Exempt adds names that are never masked. The masker calls source only after it has found a secret in a text.
func (m *Masker) Exempt(source func() Public) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pendingPublic = append(m.pendingPublic, source)
}

type publicIndex struct{ types, names map[string]bool }

//go:generate go run ./genwords .. vocabulary.txt

//go:embed vocabulary.txt
var vocabularyFile string

// vocabulary has the words of tfrepair's own messages that are long enough to contain a secret.
var vocabulary = sync.OnceValue(func() map[string]bool { return lists.Set(strings.Fields(vocabularyFile)) })

// Word matches one word of the vocabulary.
var Word = regexp.MustCompile(`[A-Za-z]+([-_][A-Za-z]+)*`)

const instanceKey = `(?:\[(?:\d+|"(?:\\.|[^"\\])*")\])?`

var address = regexp.MustCompile(
	`(?:module\.[\w-]+` + instanceKey + `\.)*(?:data\.)?([A-Za-z]\w*)\.[\w-]+` + instanceKey)

// A span is the bytes of a text from start up to end.
type span struct{ start, end int }

// isQuotedIn reports whether the span is the whole text between two double quotes.
func (s span) isQuotedIn(text string) bool {
	return strings.HasSuffix(text[:s.start], `"`) && strings.HasPrefix(strings.TrimPrefix(text[s.end:], `\`), `"`)
}

// isValueIn reports whether the span is in a position that has values and not prose: in single quotes, after an
// equals sign, or as the password of a URL.
func (s span) isValueIn(text string) bool {
	before, after := text[:s.start], text[s.end:]
	between := func(open, end string) bool { return strings.HasSuffix(before, open) && strings.HasPrefix(after, end) }
	endsValue := after == "" || strings.ContainsAny(after[:1], " \n&;,'")
	return between("'", "'") || between(":", "@") || strings.HasSuffix(before, "=") && endsValue
}

type spanList []span

func (l spanList) contain(inner span) bool {
	return slices.ContainsFunc(l, func(s span) bool { return s.start <= inner.start && inner.end <= s.end })
}

// spans are the public parts of one text. A public word is still masked where it is used as a value. An address is
// never masked.
type spans struct{ addresses, words spanList }

func (m *Masker) publicSpans(text string) (found spans) {
	if m.public.types == nil {
		m.public = publicIndex{map[string]bool{}, map[string]bool{}}
	}
	for _, source := range m.pendingPublic {
		public := source()
		maps.Copy(m.public.types, lists.Set(public.ResourceTypes))
		maps.Copy(m.public.names, lists.Set(public.Names))
	}
	m.pendingPublic = nil
	for _, at := range address.FindAllStringSubmatchIndex(text, -1) {
		if m.public.types[text[at[2]:at[3]]] {
			found.addresses = append(found.addresses, span{at[0], at[1]})
		}
	}
	for _, at := range Word.FindAllStringIndex(text, -1) {
		if vocabulary()[strings.ToLower(text[at[0]:at[1]])] {
			found.words = append(found.words, span{at[0], at[1]})
		}
	}
	for name := range m.public.names {
		for from := 0; name != "" && strings.Contains(text[from:], name); from += len(name) {
			from += strings.Index(text[from:], name)
			found.words = append(found.words, span{from, from + len(name)})
		}
	}
	return found
}

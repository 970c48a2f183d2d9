// Package docs_test checks that the manual's links lead somewhere.
package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	checkout = "../.."
	index    = checkout + "/docs/README.md"
)

var (
	codeBlock   = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func pages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob(checkout + "/docs/*.md")
	if err != nil || len(pages) == 0 {
		t.Fatalf("found no pages in docs (%v)", err)
	}
	return pages
}

// find returns the first group of each match in a page, outside its code blocks.
func find(t *testing.T, pattern *regexp.Regexp, page string) []string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(codeBlock.ReplaceAllString(string(text), ""), -1) {
		found = append(found, match[1])
	}
	return found
}

// hasAnchor reports whether GitHub gives this anchor to one of the page's headings.
func hasAnchor(t *testing.T, page, anchor string) bool {
	t.Helper()
	return slices.ContainsFunc(find(t, heading, page), func(title string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-") == anchor
	})
}

func TestRelativeLinksResolve(t *testing.T) {
	for _, page := range append(pages(t), checkout+"/README.md") {
		for _, target := range find(t, link, page) {
			if strings.Contains(target, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(target, "#")
			path := page
			if file != "" {
				path = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
			} else if anchor != "" && !hasAnchor(t, path, anchor) {
				t.Errorf("%s links to %s, but that page has no such heading", page, target)
			}
		}
	}
}

func TestIndexListsEveryPage(t *testing.T) {
	listed := find(t, link, index)
	for _, page := range pages(t) {
		if name := filepath.Base(page); name != filepath.Base(index) && !slices.Contains(listed, name) {
			t.Errorf("docs/README.md does not link to %s", name)
		}
	}
}

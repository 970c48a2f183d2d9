package install_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"tfrepair/internal/discover/install"
	"tfrepair/internal/lab/fakereleases"
)

const release = "1.9.8"

func terraform(version string) []byte {
	return fmt.Appendf(nil, "#!/bin/sh\necho '{\"terraform_version\": %q}'\n", version)
}

// setUp returns an empty mirror, and the directory of an empty cache.
func setUp(t *testing.T) (*fakereleases.Server, install.Source, string) {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	site := fakereleases.Start()
	t.Cleanup(site.Close)
	return site, install.Source{Mirror: site.URL + "/", Key: site.Key}, filepath.Join(cache, "tfrepair", "terraform")
}

func TestDownloadsOnce(t *testing.T) {
	site, source, cache := setUp(t)
	site.Publish("terraform", release, terraform(release))
	var announced atomic.Int32
	var callers sync.WaitGroup
	for _, spelling := range []string{release, release, "v" + release, release} {
		callers.Go(func() {
			path, err := install.Terraform(t.Context(), spelling, source, func() { announced.Add(1) })
			if want := filepath.Join(cache, release, "terraform"); err != nil || path != want {
				t.Errorf("Terraform(%q) = %q, %v; want %q", spelling, path, err, want)
			}
		})
	}
	callers.Wait()
	if site.Downloads() != 1 || announced.Load() != 1 {
		t.Errorf("%d downloads, %d announced; want one of each", site.Downloads(), announced.Load())
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		name  string
		want  error
		spoil func(site *fakereleases.Server, source *install.Source, archive string)
	}{
		{"bad checksum", install.ErrChecksum,
			func(site *fakereleases.Server, _ *install.Source, archive string) {
				site.Put(archive, []byte("something else"))
			}},
		{"not HashiCorp's signature", install.ErrUnavailable,
			func(_ *fakereleases.Server, source *install.Source, _ string) {
				source.Key = ""
			}},
		{"another release", install.ErrWrongBinary, func(site *fakereleases.Server, _ *install.Source, _ string) {
			site.Publish("terraform", release, terraform("1.0.0"))
		}},
		{"not a program", install.ErrWrongBinary, func(site *fakereleases.Server, _ *install.Source, _ string) {
			site.Publish("terraform", release, []byte("\x7fELF"))
		}},
		{"cut short", install.ErrCutShort, func(site *fakereleases.Server, source *install.Source, _ string) {
			source.Mirror = truncating(t, site.URL)
		}},
		{"no such release", install.ErrUnavailable, func(site *fakereleases.Server, source *install.Source, _ string) {
			source.Mirror = strings.Replace(site.URL, "://", "://user:hunter2@", 1) + "/elsewhere"
		}},
		{"not a URL", install.ErrBadMirror, func(_ *fakereleases.Server, source *install.Source, _ string) {
			source.Mirror = "mirror.test/releases"
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			site, source, cache := setUp(t)
			test.spoil(site, &source, site.Publish("terraform", release, terraform(release)))
			// A killed run's binary must not be used in place of the refused download.
			leftover := filepath.Join(cache, release+".partial", "terraform")
			err := errors.Join(os.MkdirAll(filepath.Dir(leftover), 0o700),
				os.WriteFile(leftover, terraform(release), 0o700))
			if err != nil {
				t.Fatal(err)
			}

			_, err = install.Terraform(t.Context(), release, source, func() {})
			if !errors.Is(err, test.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want an error with %q and no password", err, test.want)
			}
			left, _ := filepath.Glob(filepath.Join(cache, "*"))
			if !slices.Equal(left, []string{filepath.Join(cache, release+".lock")}) {
				t.Errorf("the cache holds %q", left)
			}
		})
	}
}

// truncating is a mirror of the site that hangs up part of the way through an archive.
func truncating(t *testing.T, site string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, ".zip") {
			http.Redirect(w, r, site+r.URL.Path, http.StatusFound)
			return
		}
		w.Header().Set("Content-Type", "application/zip")
		w.Header().Set("Content-Length", "1000")
		_, _ = w.Write([]byte("PK"))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestOnlyExactVersions(t *testing.T) {
	_, source, _ := setUp(t)
	for _, version := range []string{"", "latest", "1.9", "~> 1.9.0", "0.15.5", "1.09.0", "1.9.8/../1.9.7", "1.9.8\n"} {
		_, err := install.Terraform(t.Context(), version, source, func() { t.Errorf("%q began a download", version) })
		if !errors.Is(err, install.ErrInexactVersion) {
			t.Errorf("Terraform(%q) gave %v", version, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	site, source, _ := setUp(t)
	site.Publish("terraform", release, terraform(release))
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := install.Terraform(ctx, release, source, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

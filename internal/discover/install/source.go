package install

import (
	"context"
	"errors"
	"io/fs"
	"log"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
)

// timeout bounds a download. hc-install's own 30 s is too short for a slow connection.
const timeout = 15 * time.Minute

// Source is where releases come from. The zero value is HashiCorp's release site.
type Source struct {
	Mirror string // the URL of a site with the same layout
	Key    string // an armoured public key to trust in place of HashiCorp's
}

// Unpack downloads a release into an empty directory and returns its executable. The
// archive must match its checksum, and the checksums must match their signature.
func (s Source) Unpack(ctx context.Context, p product.Product, release, dir string) (string, error) {
	exact, err := version.NewVersion(release)
	if err != nil {
		return "", err
	}
	if s.Mirror != "" {
		if u, err := url.Parse(s.Mirror); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return "", ErrBadMirror.Errorf("the mirror must be an http or https URL")
		}
	}
	var transcript strings.Builder
	installer := &releases.ExactVersion{
		Product: p, Version: exact, InstallDir: dir, Timeout: timeout,
		ApiBaseURL: strings.TrimRight(s.Mirror, "/"), ArmoredPublicKey: s.Key,
	}
	installer.SetLogger(log.New(&transcript, "", 0))
	path, err := installer.Install(ctx)
	switch {
	case err == nil:
		return path, nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, fs.ErrNotExist) && strings.Contains(transcript.String(), "deleted unpacked archive"):
		return "", hiddenError(transcript.String())
	}
	return "", ErrUnavailable.Errorf("%s", userinfo.ReplaceAllString(strings.TrimSpace(err.Error()), "://"))
}

// userinfo matches the credentials in a mirror's URL, which hc-install's errors quote.
var userinfo = regexp.MustCompile(`://[^/\s]*@`)

// hiddenError recovers from hc-install's log the error that its clean-up overwrote.
// hc-install itself reports only that the executable is missing.
func hiddenError(transcript string) error {
	switch {
	case strings.Contains(transcript, "checksum does not match"):
		return ErrChecksum.Errorf("the archive does not match its signed checksum, so it was discarded")
	case strings.Contains(transcript, "failed to calculate hash"):
		return ErrCutShort.Errorf("the download was interrupted; try again")
	}
	return ErrWrongBinary.Errorf("the archive could not be unpacked")
}

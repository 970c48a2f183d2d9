// Package gcsapi reads the bucket of a gcs backend through the JSON API of Cloud Storage.
package gcsapi

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/httpapi"
)

// A Bucket is a client of the backend's bucket. It only reads.
type Bucket struct {
	client httpapi.Client
	url    string
	key    http.Header // the headers of a customer-supplied encryption key
}

// An Object is one generation of an object.
type Object struct {
	Name                           string
	Generation                     int64 `json:",string"`
	Size                           int64 `json:",string"`
	MD5Hash                        string
	TimeCreated, TimeDeleted       time.Time // the second is zero for the live generation
	SoftDeleteTime, HardDeleteTime time.Time
}

// ID is the generation as text.
func (o Object) ID() string { return strconv.FormatInt(o.Generation, 10) }

// Connect logs in as the backend does.
func Connect(ctx context.Context, s httpapi.Settings) (*Bucket, error) {
	endpoint, err := url.Parse(cmp.Or(
		s.Text("storage_custom_endpoint", "GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT", "GOOGLE_STORAGE_CUSTOM_ENDPOINT"),
		"https://storage.googleapis.com/storage/v1/"))
	if err != nil || s.Text("bucket") == "" {
		return nil, httpapi.LoginFailed("gcs", errors.New("the bucket or its endpoint is not valid"))
	}
	client := s.HTTPClient()
	identity, err := logIn(ctx, s, client)
	if err != nil {
		return nil, httpapi.LoginFailed("gcs", err)
	}
	// As in the engine, the endpoint may end in "/v1/" or in "/v1/b".
	bucket := endpoint.ResolveReference(&url.URL{Path: "b/" + s.Text("bucket")})
	return &Bucket{httpapi.Client{HTTP: client, Sign: identity.sign}, bucket.String(), customerKey(s)}, nil
}

func customerKey(s httpapi.Settings) http.Header {
	setting := s.Text("encryption_key", "GOOGLE_ENCRYPTION_KEY")
	if setting == "" {
		return nil
	}
	encoded := strings.TrimSpace(string(fileOrText(s, setting)))
	raw, _ := base64.StdEncoding.DecodeString(encoded) // init has checked it
	sum := sha256.Sum256(raw)
	return http.Header{
		"X-Goog-Encryption-Algorithm": {"AES256"}, "X-Goog-Encryption-Key": {encoded},
		"X-Goog-Encryption-Key-Sha256": {base64.StdEncoding.EncodeToString(sum[:])},
	}
}

func (b *Bucket) object(name string) httpapi.Request {
	return httpapi.Request{URL: b.url + "/o/" + url.PathEscape(name), Needs: "storage.objects.get"}
}

// Live returns an object's live generation, or nil if there is none. A missing bucket is an error.
func (b *Bucket) Live(ctx context.Context, name string) (*Object, error) {
	object, err := httpapi.JSON[*Object](ctx, b.client, b.object(name))
	if !httpapi.HasStatus(err, http.StatusNotFound) {
		return object, err
	}
	// The status is the same for a missing bucket, and only a listing shows the difference.
	listed, err := b.list(ctx, name, url.Values{}, 0)
	if len(listed) == 0 {
		return nil, err
	}
	return &listed[0], nil
}

// Read returns one generation. With keyed it sends the encryption key, which the engine uses only for the state.
func (b *Bucket) Read(ctx context.Context, name, generation string, keyed bool) ([]byte, error) {
	request := b.object(name)
	request.URL += "?" + url.Values{"alt": {"media"}, "generation": {generation}}.Encode()
	if keyed {
		request.Header = b.key
	}
	answer, err := b.client.Do(ctx, request)
	return answer.Body, err
}

// Generations lists the generations that can be read, newest first. It fails if they fill more than
// maxPages, unless that is 0.
func (b *Bucket) Generations(ctx context.Context, name string, maxPages int) ([]Object, error) {
	return b.list(ctx, name, url.Values{"versions": {"true"}}, maxPages)
}

// SoftDeleted lists the generations that must be restored before they can be read, newest first.
func (b *Bucket) SoftDeleted(ctx context.Context, name string) ([]Object, error) {
	objects, err := b.list(ctx, name, url.Values{"softDeleted": {"true"}}, 0)
	if httpapi.HasStatus(err, http.StatusBadRequest) {
		return nil, nil // the bucket has no policy for soft deletion
	}
	return slices.DeleteFunc(objects, func(o Object) bool { return o.SoftDeleteTime.IsZero() }), err
}

// Versioned reports whether the bucket keeps earlier generations.
func (b *Bucket) Versioned(ctx context.Context) (bool, error) {
	bucket, err := httpapi.JSON[struct{ Versioning struct{ Enabled bool } }](ctx, b.client,
		httpapi.Request{URL: b.url, Needs: "storage.buckets.get"})
	return bucket.Versioning.Enabled, err
}

// Names lists the live objects that have a prefix, and no slash after it.
func (b *Bucket) Names(ctx context.Context, prefix string) ([]string, error) {
	objects, err := b.pages(ctx, url.Values{"prefix": {prefix}, "delimiter": {"/"}}, 0)
	return lists.Map(objects, func(o Object) string { return o.Name }), err
}

// list returns the generations of one object, newest first.
func (b *Bucket) list(ctx context.Context, name string, query url.Values, maxPages int) ([]Object, error) {
	query.Set("prefix", name)
	objects, err := b.pages(ctx, query, maxPages)
	objects = slices.DeleteFunc(objects, func(o Object) bool { return o.Name != name })
	slices.SortFunc(objects, func(a, b Object) int {
		return cmp.Or(b.TimeCreated.Compare(a.TimeCreated), cmp.Compare(b.Generation, a.Generation))
	})
	return objects, err
}

// pages reads all of a listing, since the service gives the oldest generation first.
func (b *Bucket) pages(ctx context.Context, query url.Values, maxPages int) ([]Object, error) {
	var objects []Object
	for pages := 1; ; pages++ {
		page, err := httpapi.JSON[struct {
			Items         []Object
			NextPageToken string
		}](ctx, b.client, httpapi.Request{URL: b.url + "/o?" + query.Encode(), Needs: "storage.objects.list"})
		if err != nil {
			return nil, err
		}
		objects = append(objects, page.Items...)
		switch page.NextPageToken {
		case "":
			return objects, nil
		case query.Get("pageToken"):
			return nil, errors.New("the server gave the same page of the listing twice")
		}
		if pages == maxPages {
			return nil, errors.New("the object has too many generations to list")
		}
		query.Set("pageToken", page.NextPageToken)
	}
}

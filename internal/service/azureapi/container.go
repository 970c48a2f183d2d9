// Package azureapi reads the container of an azurerm backend through the REST API of Blob Storage.
package azureapi

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/httpapi"
)

const readBlobs = "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read"

// A Container is a client of the backend's container. It only reads.
type Container struct {
	client httpapi.Client
	url    string
	key    http.Header // the headers of a customer-provided encryption key
}

// Properties are the current properties of a blob.
type Properties struct {
	Empty, Leased bool
	LockRecord    string // in base64; it may outlive the lease
}

// A Blob is one entry of a listing: a blob, or a version or a snapshot of one.
type Blob struct {
	Name, Snapshot            string
	VersionID                 string `xml:"VersionId"`
	IsCurrentVersion, Deleted bool
	Properties                struct {
		Modified               string `xml:"Last-Modified"`
		Size                   int64  `xml:"Content-Length"`
		MD5                    string `xml:"Content-MD5"`
		DeletedTime            string
		RemainingRetentionDays int
	}
	Metadata struct {
		Entries []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	}
}

const lockKey = "terraformlockid"

// LockRecord is as in Properties. Engines differ in the letter case of the metadata key.
func (b Blob) LockRecord() string {
	for _, entry := range b.Metadata.Entries {
		if strings.EqualFold(entry.XMLName.Local, lockKey) {
			return entry.Value
		}
	}
	return ""
}

func (c *Container) blob(method, name string, query url.Values) httpapi.Request {
	path := url.URL{Path: "/" + name, RawQuery: query.Encode()}
	return httpapi.Request{Method: method, URL: c.url + path.RequestURI(), Header: c.key, Needs: readBlobs}
}

// Properties returns nil if there is no such blob. A missing container is an error.
func (c *Container) Properties(ctx context.Context, name string) (*Properties, error) {
	answer, err := c.client.Do(ctx, c.blob(http.MethodHead, name, nil))
	if refused, ok := errors.AsType[*httpapi.StatusError](err); ok {
		// An answer to HEAD has no body to say why.
		refused.Message = refused.Header.Get("X-Ms-Error-Code")
		if refused.Message == "BlobNotFound" {
			return nil, nil
		}
	}
	if err != nil {
		return nil, err
	}
	return &Properties{
		Empty: answer.Header.Get("Content-Length") == "0", Leased: answer.Header.Get("X-Ms-Lease-Status") == "locked",
		LockRecord: answer.Header.Get("X-Ms-Meta-" + lockKey),
	}, nil
}

// Read returns a blob, or the version or the snapshot that the query names.
func (c *Container) Read(ctx context.Context, name string, query url.Values) ([]byte, error) {
	answer, err := c.client.Do(ctx, c.blob(http.MethodGet, name, query))
	return answer.Body, err
}

// List returns the entries of one blob. include names their kinds, as in "versions,snapshots".
func (c *Container) List(ctx context.Context, name, include string) ([]Blob, error) {
	return c.pages(ctx, url.Values{"prefix": {name}, "include": {include}}, func(b Blob) bool { return b.Name == name })
}

// Names lists the blobs that have a prefix.
func (c *Container) Names(ctx context.Context, prefix string) ([]string, error) {
	blobs, err := c.pages(ctx, url.Values{"prefix": {prefix}}, func(Blob) bool { return true })
	return lists.Map(blobs, func(b Blob) string { return b.Name }), err
}

// pages reads a listing up to the page with the first entry that is not wanted.
func (c *Container) pages(ctx context.Context, query url.Values, wanted func(Blob) bool) ([]Blob, error) {
	query.Set("restype", "container")
	query.Set("comp", "list")
	var blobs []Blob
	for {
		answer, err := c.client.Do(ctx, httpapi.Request{URL: c.url + "?" + query.Encode(), Needs: readBlobs})
		if err != nil {
			return nil, err
		}
		var page struct {
			XMLName    xml.Name `xml:"EnumerationResults"`
			Blobs      []Blob   `xml:"Blobs>Blob"`
			NextMarker string
		}
		if err := xml.Unmarshal(answer.Body, &page); err != nil {
			return nil, fmt.Errorf("reading the list of blobs: %w", err)
		}
		// Names come in order, so the other workspaces' blobs come after the last entry of this blob.
		passed := false
		for _, blob := range page.Blobs {
			if wanted(blob) {
				blobs = append(blobs, blob)
			} else {
				passed = true
			}
		}
		switch {
		case passed, page.NextMarker == "":
			return blobs, nil
		case page.NextMarker == query.Get("marker"):
			return nil, errors.New("the server gave the same page of the listing twice")
		}
		query.Set("marker", page.NextMarker)
	}
}

package awsapi

import (
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// maxStateSize is the largest version of a state that is read, in bytes.
const maxStateSize = 1 << 30

// An ObjectVersion is one version of the state's object, or a marker of its deletion.
type ObjectVersion struct {
	ID                   string // "null" if the bucket had no versioning when it was written
	Modified             time.Time
	Size                 int64
	ETag                 string
	Latest, DeleteMarker bool
}

// Exists reports whether the state's object is there. If the object is missing and the identity may not list
// the bucket, S3 refuses to answer, and Exists returns an error.
func (b Backend) Exists(ctx context.Context) (bool, error) {
	c, err := b.connect(ctx)
	if err != nil {
		return false, err
	}
	input := &s3.HeadObjectInput{Bucket: &b.Bucket, Key: &b.Key}
	input.SSECustomerAlgorithm, input.SSECustomerKey, input.SSECustomerKeyMD5 = b.customerKey()
	_, err = call(ctx, c, "s3:GetObject", func(ctx context.Context) (*s3.HeadObjectOutput, error) {
		return b.s3(c).HeadObject(ctx, input)
	})
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Code == "NotFound" {
		return false, nil
	}
	return err == nil, err
}

// Read returns the state, or nil if there is none.
func (b Backend) Read(ctx context.Context) ([]byte, error) {
	content, err := b.readState(ctx, "s3:GetObject", &s3.GetObjectInput{Bucket: &b.Bucket, Key: &b.Key})
	if refused, ok := errors.AsType[*Refusal](err); ok && refused.Code == "NoSuchKey" {
		return nil, nil
	}
	return content, err
}

// Keys lists the bucket's keys that have a prefix.
func (b Backend) Keys(ctx context.Context, prefix string) ([]string, error) {
	c, err := b.connect(ctx)
	if err != nil {
		return nil, err
	}
	var keys []string
	pages := s3.NewListObjectsV2Paginator(b.s3(c), &s3.ListObjectsV2Input{Bucket: &b.Bucket, Prefix: &prefix},
		func(o *s3.ListObjectsV2PaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		page, err := call(ctx, c, "s3:ListBucket", func(ctx context.Context) (*s3.ListObjectsV2Output, error) {
			return pages.NextPage(ctx)
		})
		if err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			keys = append(keys, sdk.ToString(object.Key))
		}
	}
	return keys, nil
}

// Versions lists the versions and delete markers of the state's key or the lock file's key. S3 gives versions
// and markers in separate lists, so the order is newest first only within each kind. It requests no further
// page once it has limit entries, unless limit is 0.
func (b Backend) Versions(ctx context.Context, key string, limit int) ([]ObjectVersion, error) {
	c, err := b.connect(ctx)
	if err != nil {
		return nil, err
	}
	var versions []ObjectVersion
	api, input := b.s3(c), &s3.ListObjectVersionsInput{Bucket: &b.Bucket, Prefix: &key}
	list := func(ctx context.Context) (*s3.ListObjectVersionsOutput, error) {
		return api.ListObjectVersions(ctx, input)
	}
	for {
		page, err := call(ctx, c, "s3:ListBucketVersions", list)
		if err != nil {
			return nil, err
		}
		versions = append(versions, versionsOf(key, page)...)
		// Keys come in order, and the state's key is the first with its prefix. The other keys, such as the
		// lock file with a version for every run, are not needed.
		more := sdk.ToBool(page.IsTruncated) && sdk.ToString(page.NextKeyMarker) == key
		if !more || limit > 0 && len(versions) >= limit {
			return versions, nil
		}
		input.KeyMarker, input.VersionIdMarker = page.NextKeyMarker, page.NextVersionIdMarker
	}
}

func versionsOf(key string, page *s3.ListObjectVersionsOutput) []ObjectVersion {
	var versions []ObjectVersion
	for _, v := range page.Versions {
		if sdk.ToString(v.Key) == key {
			versions = append(versions, ObjectVersion{
				ID: sdk.ToString(v.VersionId), Modified: sdk.ToTime(v.LastModified), Latest: sdk.ToBool(v.IsLatest),
				Size: sdk.ToInt64(v.Size), ETag: sdk.ToString(v.ETag),
			})
		}
	}
	for _, v := range page.DeleteMarkers {
		if sdk.ToString(v.Key) == key {
			versions = append(versions, ObjectVersion{
				ID: sdk.ToString(v.VersionId), Modified: sdk.ToTime(v.LastModified), Latest: sdk.ToBool(v.IsLatest),
				DeleteMarker: true,
			})
		}
	}
	return versions
}

// ReadVersion returns the content of one version of the state's key or the lock's.
func (b Backend) ReadVersion(ctx context.Context, key, id string) ([]byte, error) {
	if id == "" {
		return nil, errors.New("the version ID is empty") // S3 would answer with the current version
	}
	return b.readState(ctx, "s3:GetObjectVersion", &s3.GetObjectInput{Bucket: &b.Bucket, Key: &key, VersionId: &id})
}

func (b Backend) readState(ctx context.Context, action string, input *s3.GetObjectInput) ([]byte, error) {
	c, err := b.connect(ctx)
	if err != nil {
		return nil, err
	}
	content, err := b.getObject(ctx, c, action, input, maxStateSize+1)
	if len(content) > maxStateSize {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB for a state", *input.Key, maxStateSize>>20)
	}
	return content, err
}

func (b Backend) s3(c *Client) *s3.Client {
	return s3.NewFromConfig(c.config, func(o *s3.Options) {
		settings := b.provider.settings
		c.provider.route(s3.ServiceID, &o.BaseEndpoint,
			&o.EndpointOptions.UseFIPSEndpoint, &o.EndpointOptions.UseDualStackEndpoint)
		o.UsePathStyle = settings.Get("use_path_style").True() || settings.Get("force_path_style").True()
		o.DisableLogOutputChecksumValidationSkipped = true
	})
}

// getObject reads at most limit bytes of an object.
func (b Backend) getObject(
	ctx context.Context, c *Client, action string, input *s3.GetObjectInput, limit int64,
) ([]byte, error) {
	input.SSECustomerAlgorithm, input.SSECustomerKey, input.SSECustomerKeyMD5 = b.customerKey()
	return call(ctx, c, action, func(ctx context.Context) ([]byte, error) {
		out, err := b.s3(c).GetObject(ctx, input)
		if err != nil {
			return nil, err
		}
		defer func() { _ = out.Body.Close() }()
		return io.ReadAll(io.LimitReader(out.Body, limit))
	})
}

// customerKey returns what every read of an object needs if the backend has its
// own encryption key, and otherwise three nils.
func (b Backend) customerKey() (algorithm, key, checksum *string) {
	encoded := b.provider.text("sse_customer_key", "AWS_SSE_CUSTOMER_KEY")
	if encoded == "" {
		return nil, nil, nil
	}
	raw, _ := base64.StdEncoding.DecodeString(encoded) // init has checked it
	sum := md5.Sum(raw)                                // the protocol asks for MD5
	return new("AES256"), &encoded, new(base64.StdEncoding.EncodeToString(sum[:]))
}

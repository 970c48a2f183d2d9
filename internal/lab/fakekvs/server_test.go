package fakekvs_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	kvs "github.com/aws/aws-sdk-go-v2/service/cloudfrontkeyvaluestore"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"tfrepair/internal/lab/fakekvs"
)

func start(t *testing.T) *fakekvs.Server {
	server := fakekvs.Start()
	t.Cleanup(server.Close)
	return server
}

// config makes the real SDK talk to the server, and to nothing else.
func config(server *fakekvs.Server, accessKey string) aws.Config {
	proxy := func(*http.Request) (*url.URL, error) { return url.Parse(server.URL) }
	return aws.Config{
		Region: "us-east-1", BaseEndpoint: &server.URL, RetryMaxAttempts: 1,
		HTTPClient: &http.Client{Transport: &http.Transport{Proxy: proxy}},
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: accessKey, SecretAccessKey: "secret"}, nil
		}),
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if got := fmt.Sprint(err); !strings.Contains(got, text) {
		t.Errorf("got %s, want %s", got, text)
	}
}

const none = "<nil>"

func TestThePlanesHaveTheirOwnETags(t *testing.T) {
	server := start(t)
	store := server.CreateStore("edge", "old", nil)
	put := func(etag, value string) error {
		_, err := kvs.NewFromConfig(config(server, "a")).PutKey(t.Context(),
			&kvs.PutKeyInput{KvsARN: &store.ARN, IfMatch: &etag, Key: new("/a,b"), Value: &value})
		return err
	}
	update := func(etag string) error {
		_, err := cloudfront.NewFromConfig(config(server, "a")).UpdateKeyValueStore(t.Context(),
			&cloudfront.UpdateKeyValueStoreInput{Name: &store.Name, IfMatch: &etag, Comment: new("<new>")})
		return err
	}

	wantError(t, put(store.ControlETag, "v"), "Pre-Condition failed")
	wantError(t, update(store.DataETag), "InvalidIfMatchVersion")
	wantError(t, put(store.DataETag, strings.Repeat("v", 1025)), "ServiceQuotaExceededException")
	wantError(t, put(store.DataETag, "v"), none)
	wantError(t, update(store.ControlETag), none)
	wantError(t, update(store.ControlETag), "PreconditionFailed")
	server.Race("edge", 1)
	wantError(t, put(server.Store("edge").DataETag, "w"), "Pre-Condition failed")
	if got := server.Store("edge"); got.Comment != "<new>" || got.Keys["/a,b"] != "v" {
		t.Errorf("the store is %+v", got)
	}

	server.DeleteStore("edge")
	wantError(t, put(store.DataETag, "v"), "ResourceNotFoundException")
	_, err := kvs.NewFromConfig(config(server, "a")).DescribeKeyValueStore(t.Context(),
		&kvs.DescribeKeyValueStoreInput{KvsARN: &store.ARN})
	wantError(t, err, "ConflictException")
}

func TestListsComeInPages(t *testing.T) {
	server := start(t)
	keys := map[string]string{}
	for i := range 25 {
		keys[fmt.Sprint(i)] = "v"
	}
	arn := server.CreateStore("edge", "", keys).ARN
	for pages := kvs.NewListKeysPaginator(kvs.NewFromConfig(config(server, "a")),
		&kvs.ListKeysInput{KvsARN: &arn}); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, item := range page.Items {
			delete(keys, *item.Key)
		}
	}
	if calls := len(server.Calls("*ListKeys")); len(keys) > 0 || calls != 3 {
		t.Errorf("%d calls left out %v", calls, keys)
	}

	server.CreateStore("other", "", nil)
	list, err := cloudfront.NewFromConfig(config(server, "a")).ListKeyValueStores(t.Context(),
		&cloudfront.ListKeyValueStoresInput{MaxItems: new(int32(1))})
	if err != nil || len(list.KeyValueStoreList.Items) != 1 || list.KeyValueStoreList.NextMarker == nil {
		t.Errorf("got %+v, %v", list, err)
	}
}

func TestFaultsNameTheAssumedRole(t *testing.T) {
	server := start(t)
	arn := server.CreateStore("edge", "", nil).ARN
	role, err := sts.NewFromConfig(config(server, "user")).AssumeRole(t.Context(),
		&sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::123456789012:role/deploy"), RoleSessionName: new("ci")})
	if err != nil {
		t.Fatal(err)
	}
	describe := func(accessKey string) error {
		_, err := kvs.NewFromConfig(config(server, accessKey)).DescribeKeyValueStore(t.Context(),
			&kvs.DescribeKeyValueStoreInput{KvsARN: &arn})
		return err
	}
	key := *role.Credentials.AccessKeyId
	server.Fail(fakekvs.Fault{Action: fakekvs.Data + "*", AccessKey: key, Times: 1})
	wantError(t, describe("user"), none)
	wantError(t, describe(key),
		"assumed-role/deploy/ci is not authorized to perform: cloudfront-keyvaluestore:DescribeKeyValueStore")
	wantError(t, describe(key), none)
	server.Fail(fakekvs.Fault{Action: "*", Drop: true})
	wantError(t, describe(key), "EOF")
}

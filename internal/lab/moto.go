package lab

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"tfrepair/internal/lab/tools"
)

// Moto is moto, a mock of most of AWS. As an [Option] it becomes a stack's endpoint for every service. To keep the
// state in moto and the stores in a [KVS], pass the KVS after it.
type Moto struct {
	URL string

	t T
}

// StartMoto starts moto. That takes seconds, so let subtests share one.
func StartMoto(t T) *Moto {
	t.Helper()
	return startMoto(t, Tool(t, tools.Moto))
}

//go:embed moto_corrections.py
var motoCorrections string

// StartCorrectedMoto starts a moto that answers like AWS in the cases that moto_corrections.py lists.
func StartCorrectedMoto(t T) *Moto {
	t.Helper()
	return startMoto(t, filepath.Join(filepath.Dir(Tool(t, tools.Moto)), "python"), "-c", motoCorrections)
}

func startMoto(t T, program string, args ...string) *Moto {
	t.Helper()
	home := tempDir(t)
	port := startServer(t, "Running on http", os.Kill, func(port int) *exec.Cmd {
		cmd := exec.Command(program, append(args, "--host", "127.0.0.1", "--port", strconv.Itoa(port))...)
		cmd.Env = []string{"HOME=" + home, "TMPDIR=" + home, "PYTHONUNBUFFERED=1", "AWS_EC2_METADATA_DISABLED=true"}
		return cmd
	}).port
	return &Moto{"http://" + loopback(port), t}
}

func (m *Moto) apply(s *Stack) { wireMoto(s, m.URL) }

func wireMoto(s *Stack, url string) {
	wireAWS(s, url)
	s.Setenv("AWS_ENDPOINT_URL_S3", url)
	s.Setenv("AWS_ENDPOINT_URL_DYNAMODB", url)
}

// Proxy starts a proxy to moto. Pass it to a stack instead of moto.
func (m *Moto) Proxy() *Proxy {
	m.t.Helper()
	p := StartProxy(m.t, m.URL)
	p.wire = func(s *Stack) { wireMoto(s, p.URL) }
	return p
}

// S3Locking is a way in which the s3 backend locks state.
type S3Locking int

// The ways to lock.
const (
	S3Lockfile S3Locking = iota // an object beside the state
	S3DynamoDB                  // an item in a table named after the bucket
)

// Backend creates a bucket and keeps a stack's state in it, as terraform.tfstate.
// It needs Terraform 1.10 or OpenTofu, and moto or its proxy as another option.
func (m *Moto) Backend(bucket string, locking S3Locking) Option {
	m.t.Helper()
	m.S3(http.MethodPut, "/"+bucket, "")
	lock := "use_lockfile = true"
	if locking == S3DynamoDB {
		lock = "dynamodb_table = " + strconv.Quote(bucket)
		m.DynamoDB("CreateTable", fmt.Sprintf(`{"TableName": %q, "BillingMode": "PAY_PER_REQUEST",
			"KeySchema": [{"AttributeName": "LockID", "KeyType": "HASH"}],
			"AttributeDefinitions": [{"AttributeName": "LockID", "AttributeType": "S"}]}`, bucket))
	}
	return backend("s3", "bucket = "+strconv.Quote(bucket), `key = "terraform.tfstate"`, `region = "us-east-1"`, lock,
		"use_path_style = true", "skip_credentials_validation = true", "skip_requesting_account_id = true")
}

// S3 makes a request to "/BUCKET/KEY" and returns the body of the response, or "" if the bucket or object does not
// exist.
func (m *Moto) S3(method, path, body string) string {
	m.t.Helper()
	return m.call("s3", method, path, body, http.Header{"Content-Type": {"application/octet-stream"}})
}

// DynamoDB calls an operation, such as PutItem, with JSON in and out.
func (m *Moto) DynamoDB(operation, input string) string {
	m.t.Helper()
	return m.call("dynamodb", http.MethodPost, "/", input,
		http.Header{"Content-Type": {"application/x-amz-json-1.0"}, "X-Amz-Target": {"DynamoDB_20120810." + operation}})
}

func (m *Moto) call(service, method, path, body string, header http.Header) string {
	m.t.Helper()
	request, err := http.NewRequestWithContext(m.t.Context(), method, m.URL+path, strings.NewReader(body))
	check(m.t, err)
	request.Header = header
	// Moto reads the service's name from the signature and does not check the rest.
	header.Set("Authorization",
		"AWS4-HMAC-SHA256 Credential="+AccessKey+"/20200101/us-east-1/"+service+"/aws4_request, "+
			"SignedHeaders=host, Signature=0")
	response, err := http.DefaultClient.Do(request)
	check(m.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	check(m.t, err)
	if response.StatusCode == http.StatusNotFound {
		return ""
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		m.t.Fatalf("%s %s %s: %s\n%s", service, method, path, response.Status, answer)
	}
	return string(answer)
}

package main

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
)

// served matches the types that stay in the schema. To use another in a test, add
// it here or give the stack lab.ReleasedProviders.
var served = regexp.MustCompile(
	`^aws_(caller_identity|partition|region|cloudfront|cloudwatch_(log_group|event_(bus|rule|target))|` +
		`dynamodb_table|ecr_repository|iam_|kms_|route53_(zone|record)|s3_(bucket|object)|` +
		`secretsmanager_|security_group|` +
		`sns_topic|sqs_queue|ssm_parameter|subnet|vpc$|vpc_security_group)`)

// extraTypes is a comma-separated list of additional types that one stack needs. A test that uses many types sets it,
// so that other tests need not load their schemas.
var extraTypes = os.Getenv("QUICKSCHEMA_TYPES")

func alsoServed(name string) bool { return slices.Contains(strings.Split(extraTypes, ","), name) }

// frameHeader is the length of what gRPC puts before a message: a compression
// flag and the message's size.
const frameHeader = 5

// replay answers from the recording at path, which it makes on first use.
func replay(w http.ResponseWriter, r *http.Request, path string, provider http.Handler) {
	if extraTypes != "" {
		path = fmt.Sprintf("%s-%.8x", path, sha256.Sum256([]byte(extraTypes)))
	}
	if recording, err := os.ReadFile(path); err == nil {
		reply(w, recording)
		return
	}
	answer := httptest.NewRecorder()
	provider.ServeHTTP(answer, r)
	if answer.Body.Len() < frameHeader { // an older provider, which lacks the call
		provider.ServeHTTP(w, r)
		return
	}
	recording := frame(trim(answer.Body.Bytes()[frameHeader:]))
	// If the recording cannot be saved, the next run is only slower.
	if partial := fmt.Sprint(path, ".", os.Getpid()); os.WriteFile(partial, recording, 0o644) == nil {
		_ = os.Rename(partial, path)
	}
	reply(w, recording)
}

func reply(w http.ResponseWriter, framed []byte) {
	w.Header().Set("Content-Type", "application/grpc")
	w.Header().Set("Trailer", "Grpc-Status")
	_, _ = w.Write(framed)
	w.Header().Set("Grpc-Status", "0")
}

func frame(message []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...)
}

var typeName = regexp.MustCompile(`^aws_\w+$`)

// trim drops the types that are not served from a protobuf message. Each field of
// both schema messages is length-delimited, and a type is a map entry whose first
// field is its name.
func trim(message []byte) []byte {
	var kept []byte
	for len(message) > 0 {
		value, rest := field(message)
		if name, _ := field(value); !typeName.Match(name) || served.Match(name) || alsoServed(string(name)) {
			kept = append(kept, message[:len(message)-len(rest)]...)
		}
		message = rest
	}
	return kept
}

// field splits off a message's first field. Both results are empty unless that
// field is length-delimited.
func field(message []byte) (value, rest []byte) {
	const lengthDelimited = 2
	tag, n := binary.Uvarint(message)
	if n <= 0 || tag&7 != lengthDelimited {
		return nil, nil
	}
	size, m := binary.Uvarint(message[n:])
	body := message[n+m:]
	return body[:size], body[size:]
}

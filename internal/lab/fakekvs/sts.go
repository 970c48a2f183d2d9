package fakekvs

import (
	"cmp"
	"crypto/rand"
	"encoding/xml"
	"net/http"
	"path"
	"time"
)

// Caller is the identity behind every access key that AssumeRole did not issue.
const Caller = "arn:aws:iam::" + Account + ":user/tester"

func (s *Server) identity(accessKey string) string { return cmp.Or(s.sessions[accessKey], Caller) }

func (s *Server) sts(req request) answer {
	switch req.Action {
	case "sts:GetCallerIdentity":
		return answer{status: http.StatusOK, body: struct {
			XMLName xml.Name `xml:"GetCallerIdentityResponse"`
			ARN     string   `xml:"GetCallerIdentityResult>Arn"`
			UserID  string   `xml:"GetCallerIdentityResult>UserId"`
			Account string   `xml:"GetCallerIdentityResult>Account"`
		}{ARN: s.identity(req.AccessKey), UserID: "AIDATESTER", Account: Account}}
	case "sts:AssumeRole":
		return s.assumeRole(req.query.Get("RoleArn"), req.query.Get("RoleSessionName"))
	}
	return unsupported(s, req)
}

// RoleKey is the access key that AssumeRole issues for the role.
func RoleKey(roleARN string) string { return "ASIA-" + path.Base(roleARN) }

func (s *Server) assumeRole(roleARN, session string) answer {
	type credentials struct {
		AccessKeyID                               string `xml:"AccessKeyId"`
		SecretAccessKey, SessionToken, Expiration string
	}
	key := RoleKey(roleARN)
	s.sessions[key] = "arn:aws:sts::" + Account + ":assumed-role/" + path.Base(roleARN) + "/" + session
	return answer{status: http.StatusOK, body: struct {
		XMLName     xml.Name    `xml:"AssumeRoleResponse"`
		Credentials credentials `xml:"AssumeRoleResult>Credentials"`
		ARN         string      `xml:"AssumeRoleResult>AssumedRoleUser>Arn"`
	}{
		Credentials: credentials{key, rand.Text(), rand.Text(), time.Now().Add(time.Hour).UTC().Format(time.RFC3339)},
		ARN:         s.sessions[key],
	}}
}

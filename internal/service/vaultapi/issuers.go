package vaultapi

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"
)

// maxIssuers limits the issuers of one mount, because each issuer takes one request.
const maxIssuers = 200

// An Issuer is a CA certificate in a PKI mount.
type Issuer struct {
	ID, Name string
	// KeyID is empty if the mount does not have the private key.
	KeyID       string
	Certificate *x509.Certificate
	// Chain has the certificate and the certificates above it, in PEM with no final newline.
	Chain   []string
	Revoked bool
}

// A PKI is the issuers and keys of a PKI mount.
type PKI struct {
	Issuers []Issuer
	// KeyNames has the name of every key by its ID. A name may be empty.
	KeyNames map[string]string
}

// PKI reads the issuers and keys of a mount. A mount that does not exist has none.
func (c *Client) PKI(ctx context.Context, mount string) (PKI, error) {
	mount = CleanPath(mount)
	keys, err := c.ListDetails(ctx, mount+"/keys")
	if says(err, "no handler for route") {
		return PKI{}, nil
	} else if err != nil {
		return PKI{}, err
	}
	pki := PKI{KeyNames: map[string]string{}}
	for _, id := range keys.Keys() {
		pki.KeyNames[id] = keys.Get(id, "key_name").Text()
	}
	ids, err := c.List(ctx, mount+"/issuers")
	if err != nil {
		return PKI{}, err
	}
	if len(ids) > maxIssuers {
		return PKI{}, fmt.Errorf("%s has %d issuers, and tfrepair reads at most %d", mount, len(ids), maxIssuers)
	}
	for _, id := range ids {
		issuer, err := c.issuer(ctx, mount+"/issuer/"+id)
		if err != nil {
			return PKI{}, err
		}
		pki.Issuers = append(pki.Issuers, issuer)
	}
	return pki, nil
}

func (c *Client) issuer(ctx context.Context, path string) (Issuer, error) {
	data, err := c.Read(ctx, path)
	if err != nil {
		return Issuer{}, err
	}
	block, _ := pem.Decode([]byte(data.Get("certificate").Text()))
	if block == nil {
		return Issuer{}, fmt.Errorf("%s has no certificate", path)
	}
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return Issuer{}, fmt.Errorf("reading the certificate of %s: %w", path, err)
	}
	issuer := Issuer{
		ID: data.Get("issuer_id").Text(), Name: data.Get("issuer_name").Text(), KeyID: data.Get("key_id").Text(),
		Certificate: certificate, Revoked: data.Get("revoked").True(),
	}
	for _, text := range data.Get("ca_chain").Texts() {
		issuer.Chain = append(issuer.Chain, strings.TrimSpace(text))
	}
	return issuer, nil
}

package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// Where a provider works if its settings do not say.
const ambientAccount, ambientRegion = "111111111111", "us-east-1"

// A session is where a configured provider works.
type session struct {
	account, region string
	refusal         error // of its credentials, which every call meets
}

// A key is what the cloud knows of an access key. One that it does not know reaches the ambient account.
type key struct {
	Account string
	Token   string // that must come with it
	Expired bool
}

func settings() map[string]*schema.Schema {
	return map[string]*schema.Schema{
		"region": optional(), "access_key": optional(), "secret_key": optional(), "token": optional(),
	}
}

func configure(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	var known key
	if accessKey := text(d, "access_key"); accessKey != "" {
		err := readJSON(cloudPath("keys", url.PathEscape(accessKey)), &known)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, diag.FromErr(err)
		}
	}
	s := session{account: cmp.Or(known.Account, ambientAccount), region: cmp.Or(text(d, "region"), ambientRegion)}
	switch {
	case known.Token != "" && known.Token != text(d, "token"):
		s.refusal = errors.New("InvalidClientTokenId: the session token does not belong to the access key")
	case known.Expired:
		s.refusal = errors.New("ExpiredToken: the credentials have expired")
	}
	return s, nil
}

func text(d *schema.ResourceData, field string) string {
	value, _ := d.Get(field).(string)
	return value
}

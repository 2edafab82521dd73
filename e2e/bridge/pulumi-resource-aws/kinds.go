package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/id"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
)

// A kind is one type of resource. Its ID is its name.
type kind struct {
	token     string
	nameField string
	naming    *tfbridge.SchemaInfo
}

var kinds = []kind{
	{"aws:iam/role:Role", "name", tfbridge.AutoName("name", 64, "-")},
	{"aws:s3/bucket:Bucket", "bucket", tfbridge.AutoName("bucket", 63, "-")},
	{"aws:s3/bucketV2:BucketV2", "bucket", tfbridge.AutoName("bucket", 63, "-")},
	{"aws:lambda/permission:Permission", "statement_id", tfbridge.AutoName("statementId", 100, "-")},
	{"aws:eks/cluster:Cluster", "name", tfbridge.AutoName("name", 100, "-")},
	// A From: default is only reused while __defaults lists it.
	{"aws:athena/database:Database", "name", &tfbridge.SchemaInfo{Default: &tfbridge.DefaultInfo{
		From: tfbridge.FromName(tfbridge.AutoNameOptions{Separator: "_", Maxlen: 255, Randlen: 7}),
	}}},
}

func optional() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }

func (k kind) resource() *schema.Resource {
	prefix := k.nameField + "_prefix"
	return &schema.Resource{
		Schema: map[string]*schema.Schema{
			k.nameField: {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ConflictsWith: []string{prefix}},
			prefix:      {Type: schema.TypeString, Optional: true, Computed: true, ForceNew: true, ConflictsWith: []string{k.nameField}},
			"path":      {Type: schema.TypeString, Optional: true, ForceNew: true, Default: "/"},
			"target":    {Type: schema.TypeString, Optional: true, ForceNew: true},
			"note":      optional(),
			"arn":       {Type: schema.TypeString, Computed: true},
			// echo repeats source, and is unknown while note changes, as a cluster's kubeconfig is during an upgrade.
			"source": optional(),
			"echo":   {Type: schema.TypeString, Computed: true},
		},
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.HasChange("note") {
				return d.SetNewComputed("echo")
			}
			return nil
		},
		CreateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			name := fmt.Sprint(d.Get(k.nameField))
			if name == "" {
				name = id.PrefixedUniqueId(fmt.Sprint(d.Get(prefix)))
			}
			d.SetId(name)
			return diag.FromErr(errors.Join(
				d.Set(k.nameField, name), d.Set("arn", "arn:aws:test:::"+name), d.Set("echo", d.Get("source")), record("create", name)))
		},
		UpdateContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(d.Set("echo", d.Get("source")))
		},
		ReadContext: schema.NoopContext,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
			return diag.FromErr(record("delete", d.Id()))
		},
	}
}

// record logs what would have happened in the cloud, for tests to read.
func record(action, name string) error {
	log, err := os.OpenFile(os.Getenv("TEST_CLOUD_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(log, action, name)
	return errors.Join(err, log.Close())
}

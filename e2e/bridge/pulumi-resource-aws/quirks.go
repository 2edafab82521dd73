package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// A quirk is what makes one kind fail as some real resources do. The errors are worded as AWS's provider words them.
type quirk struct {
	// fields are inputs that only the state holds, and the cloud does not.
	fields map[string]*schema.Schema
	// obstacle returns why a delete is refused, or nil.
	obstacle func(*schema.ResourceData) error
	// needsObject makes an object that is gone an error.
	needsObject bool
	// A later release of the provider drops the kind, or gives it a new schema version.
	isDropped, isRevised bool
}

func toggle() *schema.Schema { return &schema.Schema{Type: schema.TypeBool, Optional: true} }

var fullBucket = quirk{
	fields: map[string]*schema.Schema{"force_destroy": toggle()},
	obstacle: func(d *schema.ResourceData) error {
		if d.Get("force_destroy") == true {
			return nil
		}
		return fmt.Errorf("deleting S3 Bucket (%s): operation error S3: DeleteBucket, api error BucketNotEmpty: "+
			"The bucket you tried to delete is not empty", d.Id())
	},
}

var database = quirk{
	fields: map[string]*schema.Schema{"skip_final_snapshot": toggle(), "final_snapshot_identifier": optional()},
	obstacle: func(d *schema.ResourceData) error {
		if d.Get("skip_final_snapshot") == true || text(d, "final_snapshot_identifier") != "" {
			return nil
		}
		return errors.New("RDS Cluster FinalSnapshotIdentifier is required when a final snapshot is required")
	},
}

// gone returns what comes of finding no object.
func (q quirk) gone(d *schema.ResourceData) error {
	if !q.needsObject {
		return nil
	}
	return fmt.Errorf("%s could not be found", d.Id())
}

// isLaterRelease reports whether the cloud's directory has the file later-release. Whatever its version, the provider
// then acts as one.
func isLaterRelease() bool {
	_, err := os.Stat(cloudPath("later-release"))
	return err == nil
}

// revise gives a resource the schema version 1.
func revise(r *schema.Resource) {
	keep := func(_ context.Context, state map[string]any, _ any) (map[string]any, error) { return state, nil }
	r.StateUpgraders = []schema.StateUpgrader{{Type: r.CoreConfigSchema().ImpliedType(), Upgrade: keep}}
	r.SchemaVersion = 1
}

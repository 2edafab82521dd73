package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/id"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func optional() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Optional: true} }
func computed() *schema.Schema { return &schema.Schema{Type: schema.TypeString, Computed: true} }

func forcing() *schema.Schema {
	return &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: true}
}

func (k kind) fields() map[string]*schema.Schema {
	fields := map[string]*schema.Schema{
		"path":   {Type: schema.TypeString, Optional: true, ForceNew: true, Default: "/"},
		"target": forcing(),
		"note":   optional(),
		// echo repeats source, and is unknown while note changes, as a cluster's kubeconfig is during an upgrade.
		"source": optional(),
		"echo":   computed(),
	}
	for _, key := range k.keys {
		fields[key] = forcing()
	}
	if k.nameField != "" {
		prefix := k.nameField + "_prefix"
		for field, other := range map[string]string{k.nameField: prefix, prefix: k.nameField} {
			fields[field] = forcing()
			fields[field].Computed, fields[field].ConflictsWith = true, []string{other}
		}
	}
	if k.nameField != "" && strings.HasPrefix(k.address, "arn:") {
		fields["arn"] = computed()
	}
	if !k.global {
		fields["region"] = computed()
	}
	return fields
}

func (k kind) resource() *schema.Resource {
	r := &schema.Resource{
		Schema: k.fields(),
		CustomizeDiff: func(_ context.Context, d *schema.ResourceDiff, _ any) error {
			if d.HasChange("note") {
				return d.SetNewComputed("echo")
			}
			return nil
		},
		CreateContext: inSession(k.create),
		ReadContext:   inSession(k.read),
		UpdateContext: inSession(k.update),
		DeleteContext: inSession(k.delete),
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
	}
	maps.Copy(r.Schema, k.quirk.fields)
	if k.quirk.isRevised && isLaterRelease() {
		revise(r)
	}
	return r
}

type handler = func(context.Context, *schema.ResourceData, any) diag.Diagnostics

func inSession(call func(session, *schema.ResourceData) error) handler {
	return func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		s, configured := meta.(session)
		switch {
		case !configured:
			return diag.Errorf("the provider is not configured")
		case s.refusal != nil:
			return diag.FromErr(s.refusal)
		}
		return diag.FromErr(call(s, d))
	}
}

// locate returns the address of the object that the session means by an ID.
func (k kind) locate(s session, d *schema.ResourceData, objectID string) string {
	if k.idIsAddress && strings.HasPrefix(objectID, "/") {
		return objectID
	}
	return os.Expand(k.address, func(part string) string {
		if value, has := map[string]string{"account": s.account, "region": s.region, "id": objectID}[part]; has {
			return value
		}
		return text(d, part)
	})
}

// take copies the resource's values into its object, and adds those that the cloud works out.
func (k kind) take(o *object, d *schema.ResourceData) {
	worked := map[string]string{"arn": o.Address, "region": o.Region, "echo": text(d, "source")}
	o.Values = map[string]string{}
	for field := range k.fields() {
		value, isWorked := worked[field]
		if !isWorked {
			value = text(d, field)
		}
		o.Values[field] = value
	}
}

// show copies the object's values into the resource. One that neither has stays null.
func show(o *object, d *schema.ResourceData) error {
	var failures []error
	for field, value := range o.Values {
		if value != "" || field == "echo" || text(d, field) != "" {
			failures = append(failures, d.Set(field, value))
		}
	}
	return errors.Join(failures...)
}

// name returns the ID for a new object, and records a name that the cloud has to make up.
func (k kind) name(d *schema.ResourceData) (string, error) {
	if k.nameField == "" {
		return id.PrefixedUniqueId(text(d, k.keys[0]) + "-"), nil
	}
	name := text(d, k.nameField)
	if name == "" {
		name = id.PrefixedUniqueId(text(d, k.nameField+"_prefix"))
	}
	return name, d.Set(k.nameField, name)
}

func (k kind) create(s session, d *schema.ResourceData) error {
	name, err := k.name(d)
	if err != nil {
		return err
	}
	o := &object{Address: k.locate(s, d, name), ID: name, Account: s.account}
	if !k.global {
		o.Region = s.region
	}
	if k.idIsAddress {
		o.ID = o.Address
	}
	k.take(o, d)
	return o.attempt("create", func() error {
		if err := o.save(k.upserts); err != nil {
			return err
		}
		d.SetId(o.ID)
		return errors.Join(show(o, d), o.record("create"))
	})
}

func (k kind) read(s session, d *schema.ResourceData) error {
	o, err := s.find(k.locate(s, d, d.Id()))
	if err != nil {
		return err
	}
	if o == nil {
		defer d.SetId("")
		return k.quirk.gone(d)
	}
	if k.idIsAddress { // an import may give the name alone
		d.SetId(o.ID)
	}
	return show(o, d)
}

func (k kind) update(s session, d *schema.ResourceData) error {
	o, err := s.find(k.locate(s, d, d.Id()))
	if err != nil {
		return err
	}
	if o == nil {
		return fmt.Errorf("%s could not be found", d.Id())
	}
	k.take(o, d)
	return o.attempt("update", func() error { return errors.Join(o.save(true), show(o, d)) })
}

// delete succeeds on an object that is gone, as most providers do.
func (k kind) delete(s session, d *schema.ResourceData) error {
	o, err := s.find(k.locate(s, d, d.Id()))
	if o == nil {
		return cmp.Or(err, k.quirk.gone(d))
	}
	if k.quirk.obstacle != nil {
		if err := k.quirk.obstacle(d); err != nil {
			return err
		}
	}
	return o.attempt("delete", o.remove)
}

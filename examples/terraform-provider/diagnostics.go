package main

import (
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/r53plan/r53plan/changeset"
)

// failed adds more to diags, and reports whether they hold an error.
func failed(diags *diag.Diagnostics, more diag.Diagnostics) bool {
	diags.Append(more...)
	return diags.HasError()
}

// report adds err to diags, and reports whether there was one.
func report(diags *diag.Diagnostics, summary string, err error) bool {
	if err != nil {
		diags.AddError(summary, err.Error())
	}
	return err != nil
}

func warn(diags *diag.Diagnostics, warnings changeset.Problems) {
	for _, w := range warnings {
		if w.Blocked {
			diags.AddWarning("Record set needs another resource to change", w.Error())
		} else {
			diags.AddWarning("Doubtful record set", w.Error())
		}
	}
}

// Package peerbench compares this library with external-dns. It times Diff beside
// external-dns's whole path and beside a bare map join, and runs external-dns's planner and
// ownership registry over Patch. It is a module of its own, to keep Kubernetes out of the
// library's go.mod.
package peerbench

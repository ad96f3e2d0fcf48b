// Package peerbench times Diff beside external-dns's planner and beside a bare map
// join. It is a module of its own, to keep Kubernetes out of the library's go.mod.
package peerbench

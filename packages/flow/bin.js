#!/usr/bin/env node
// Checked in, because a workspace links its commands before dist is built.
import "./dist/cli.js";

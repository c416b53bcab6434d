"""Tasks as other tools take them. A module that imports its tool is imported only by the call that needs it."""

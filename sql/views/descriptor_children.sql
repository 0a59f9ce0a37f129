-- One row per release, descriptor and descriptor directly below it in the MeSH tree.
-- child: The narrower descriptor's newest name.
-- child_ui: The child's UI.
CREATE VIEW descriptor_children AS
SELECT release, parents.parent AS descriptor, parents.parent_ui AS ui, parents.descriptor AS child, parents.ui AS child_ui
FROM descriptor_parents AS parents;

# Jet CDC change log, format 2, revision 8, removed

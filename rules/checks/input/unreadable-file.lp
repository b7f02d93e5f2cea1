%! unreadable-file (error): the system will not open a file or list a folder.
%! why: What it holds is unknown, so a run that went on in silence could pass a broken RGD. Correct
%!   its permissions, or leave it out with `exclude`.
%! unreadable: the file
%! message cannot_open(Reason): cannot be opened: {Reason}

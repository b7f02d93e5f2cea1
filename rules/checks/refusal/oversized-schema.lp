%! oversized-schema (error): the instance schema is too large to send to the API server.
%! why: kro copies a custom type into each use, and the server takes no request above 3 MiB.
%! message oversized_schema: with its custom types expanded, this schema does not fit one request to
%!   the API server

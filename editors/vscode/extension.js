const { homedir } = require("os");
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("kro-logic").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "yaml" }));
  // Windows looks for a program in the working folder first, so that is not the workspace.
  const server = { command, args: ["lsp"], options: { cwd: homedir() } };
  client = new LanguageClient("kro-logic", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();

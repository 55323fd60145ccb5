// A notebook's file holds each output as a list of lines. A Jupyter server joins them as it opens
// the file. JupyterLite does not, and would show a comma between every two.

const joined = (text) => (Array.isArray(text) ? text.join("") : text);

function joinLines(output) {
  if (output.text) output.text = joined(output.text);
  for (const type of Object.keys(output.data ?? {})) {
    if (!type.endsWith("json")) output.data[type] = joined(output.data[type]);
  }
}

export function joinLinesOnOpening(contents) {
  const get = contents.get.bind(contents);
  contents.get = async (path, options) => {
    const file = await get(path, options);
    if (options?.type === "notebook") file.content?.cells?.forEach((cell) => cell.outputs?.forEach(joinLines));
    return file;
  };
}

package dev.sluice.shell.repl;

import dev.sluice.core.Policy;
import dev.sluice.core.saved.Workspace;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** The prompt: the workspace and its type. Prod stands out even where there is no colour. */
final class Prompt {
  private Prompt() {}

  static AttributedString of(Workspace workspace) {
    AttributedStyle bold = AttributedStyle.BOLD;
    var prompt = new AttributedStringBuilder().append(workspace.name(), bold).append(" ");
    switch (workspace.environmentType()) {
      case DEV -> prompt.append("(dev)", bold.foreground(AttributedStyle.GREEN));
      case TEST -> prompt.append("(test)", bold.foreground(AttributedStyle.YELLOW));
      case PROD ->
          prompt.append(
              "!! PROD !!", bold.foreground(AttributedStyle.WHITE).background(AttributedStyle.RED));
    }
    if (workspace.policy() != Policy.AUTO) {
      prompt.append(" ").append(workspace.policy().label());
    }
    return prompt.append("> ").toAttributedString();
  }
}
